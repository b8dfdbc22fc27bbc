// Runs before the tests. The committed module may be older than the source, so this
// copies the checkout to .cache/stage with a fresh one, and builds the native command there.

import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { nativeCommand, root, shell, stage } from "./support.js";

rmSync(stage, { recursive: true, force: true });
for (const file of shell("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], root).split("\0")) {
  if (file && existsSync(join(root, file))) cpSync(join(root, file), join(stage, file));
}
shell("sh", ["wasm/build.sh"], stage);
shell("go", ["build", "-trimpath", "-buildvcs=false", "-o", nativeCommand, "./cmd/gpulower"], stage);
