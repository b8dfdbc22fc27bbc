import gpulower from "gpulower/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [
    gpulower({
      bindings: { fromRootSignature: true },
      byFile: { "shaders/blur.hlsl": { storageFormats: { Target: "rgba8unorm" } } },
    }),
  ],
});
