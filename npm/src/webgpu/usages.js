// The bits of GPUBufferUsage and GPUTextureUsage, which are no globals in Node.

export const [mapRead, copySource, copyTarget, vertexUse, uniformUse, storageUse] = [1, 4, 8, 32, 64, 128];
export const [textureCopySource, textureCopyTarget, sampledUse, storedUse, attachmentUse] = [1, 2, 4, 8, 16];
