// gpulower/vite and gpulower/rollup.

import type { HLSLOptions, Options } from "./gpulower.js";

/** Makes `import shader from "./lit.hlsl"` give the linked WGSL of that file's stages. It takes .dxil files too. */
export default function gpulower(options?: PluginOptions): { name: string };

/** Writes the declaration files of these shaders without a bundler. Their paths start at `root`, by default the working directory. */
export function writeDeclarations(files: string[], options?: PluginOptions, root?: string): Promise<void>;

/** The options of `link`, and the plugin's own. Paths start at Vite's root, or for Rollup at the working directory. */
export interface ShaderOptions extends Omit<Options, "emit" | "filename" | "nextStage" | "hlsl"> {
  /** Without `include`, files are read from the disk. */
  hlsl?: Omit<HLSLOptions, "entry">;
  /** The default is true in Vite's development server, and false in a build. */
  sourceMap?: boolean;
  /** Writes lit.d.hlsl.ts beside lit.hlsl. The default is true. */
  declarations?: boolean;
}

export interface PluginOptions extends ShaderOptions {
  /** The options of single shaders, by their paths. An object is merged with that for all shaders, and any other value replaces it. */
  byFile?: Record<string, FileOptions>;
}

export interface FileOptions extends ShaderOptions {
  /** The pipelines that the file exports, by their names. The default is `{ default: {} }`. */
  exports?: Record<string, PipelineChoice>;
}

/**
 * Chooses the stages of a pipeline, as an import's query does. Without any, it has those of the imported file.
 * A stage is "Entry", "./other.hlsl" or "./other.hlsl:Entry", or "" for the imported file's only shader of that stage.
 */
export interface PipelineChoice {
  vertex?: string;
  pixel?: string;
  compute?: string;
  /** Are added to `hlsl.defines`. */
  defines?: Record<string, string>;
}
