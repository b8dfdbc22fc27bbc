// Follows dispatch.c, and runs a draw or a launch of rays. Its part of the job is:
//
//   topology  stages  (bit  code  entry  record)...
//
// A draw that is not timed has no attachments, so its shaders leave their results in buffers. It covers 8 by 4 pixels and 4 layers,
// with a viewport on each half. Rays have a generation shader and then callables, each with its record.
#define EXTENDED(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

// enableExtensions returns the chain of their features.
static void *enableExtensions(VkDeviceCreateInfo *info) {
  static struct { const char *name; VkStructureType features; } wanted[] = {
      // Direct3D's results past the end of a resource rest on the first.
      {"VK_EXT_robustness2", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT},
      {"VK_EXT_mesh_shader", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT},
      {"VK_EXT_transform_feedback", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT},
      {"VK_KHR_acceleration_structure", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR},
      {"VK_KHR_ray_tracing_pipeline", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR},
      {"VK_KHR_deferred_host_operations"},
  };
  enum { WANTED = sizeof wanted / sizeof *wanted, ROOM = 256 };
  static const char *names[WANTED];
  static VkExtensionProperties known[1024];
  uint32_t count = 1024;
  vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, known);
  VkBaseOutStructure *chain = NULL;
  for (uint32_t i = 0; i < WANTED * count; i++) {
    if (strcmp(wanted[i / count].name, known[i % count].extensionName)) continue;
    names[info->enabledExtensionCount++] = wanted[i / count].name;
    if (!wanted[i / count].features) continue;
    VkBaseOutStructure *features = calloc(1, ROOM);
    *features = (VkBaseOutStructure){wanted[i / count].features, chain};
    chain = features;
  }
  info->ppEnabledExtensionNames = names;
  return chain;
}

typedef struct { uint32_t count, bits; VkPipelineShaderStageCreateInfo infos[8]; Blob records[8]; } Stages;

static void draw(Stages *s, uint32_t topology, VkPipelineLayout layout, Binding *first, uint32_t size[3]) {
  VkViewport viewports[] = {{0, 4, 4, -4, 0, 1}, {4, 4, 4, -4, 0, 1}};
  VkRect2D area = {{0, 0}, {8, 4}}, scissors[] = {area, area};
  VkPipelineRenderingCreateInfo rendering = INFO(PIPELINE_RENDERING_CREATE_INFO);
  VkPipelineVertexInputStateCreateInfo input = INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
  VkPipelineInputAssemblyStateCreateInfo assembly = INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = topology);
  VkPipelineTessellationStateCreateInfo patches = INFO(PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = size[0]);
  VkPipelineViewportStateCreateInfo view = INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 2, viewports, 2, scissors);
  VkPipelineRasterizationStateCreateInfo raster = INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1,
      .rasterizerDiscardEnable = !(s->bits & VK_SHADER_STAGE_FRAGMENT_BIT));
  VkPipelineMultisampleStateCreateInfo samples = INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1);
  VkGraphicsPipelineCreateInfo info = INFO(GRAPHICS_PIPELINE_CREATE_INFO, &rendering, 0, s->count, s->infos,
      &input, &assembly, &patches, &view, &raster, &samples, .layout = layout);
  VkPipeline pipeline;
  TRY(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

  VkRenderingInfo pass = INFO(RENDERING_INFO, .renderArea = area, .layerCount = 4);
  vkCmdBeginRendering(commands, &pass);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  uint32_t captured = first->number == CAPTURED ? first->count : 0;
  for (uint32_t i = 0; i < captured; i++)
    EXTENDED(vkCmdBindTransformFeedbackBuffersEXT)(commands, i, 1, &first->buffers[i].buffer, &(VkDeviceSize){0}, NULL);
  if (captured) EXTENDED(vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
  if (s->bits & VK_SHADER_STAGE_MESH_BIT_EXT) EXTENDED(vkCmdDrawMeshTasksEXT)(commands, size[0], size[1], size[2]);
  else vkCmdDraw(commands, size[0], 1, 0, 0);
  if (captured) EXTENDED(vkCmdEndTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
  vkCmdEndRendering(commands);
}

// timeDraws fills a target of the given size with one triangle.
static void timeDraws(Stages *s, VkPipelineLayout layout, uint32_t numSets, VkDescriptorSet *sets, uint32_t width, uint32_t height) {
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  Blob texels = {4 * width * height, calloc(4, width * height), .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  VkImageView target = picture(&(Binding){.format = format, .shape = {VK_IMAGE_VIEW_TYPE_2D, width, height, 1, 1, 1, 1}}, &texels);
  VkViewport viewport = {0, height, width, -(float)height, 0, 1};
  VkRect2D area = {{0, 0}, {width, height}};
  VkPipelineRenderingCreateInfo rendering = INFO(PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1, .pColorAttachmentFormats = &format);
  VkPipelineVertexInputStateCreateInfo input = INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
  VkPipelineInputAssemblyStateCreateInfo assembly = INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
  VkPipelineViewportStateCreateInfo view = INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &viewport, 1, &area);
  VkPipelineRasterizationStateCreateInfo raster = INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1);
  VkPipelineMultisampleStateCreateInfo samples = INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1);
  VkPipelineColorBlendStateCreateInfo blend = INFO(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
      .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15});
  VkGraphicsPipelineCreateInfo info = INFO(GRAPHICS_PIPELINE_CREATE_INFO, &rendering, 0, s->count, s->infos,
      &input, &assembly, NULL, &view, &raster, &samples, .pColorBlendState = &blend, .layout = layout);
  VkPipeline pipeline;
  TRY(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

  VkRenderingAttachmentInfo color = INFO(RENDERING_ATTACHMENT_INFO, .imageView = target, .imageLayout = VK_IMAGE_LAYOUT_GENERAL);
  VkRenderingInfo pass = INFO(RENDERING_INFO, .renderArea = area, .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &color);
  for (int run = 0; run < runs; run++) {
    if (run) record();
    vkCmdBeginRendering(commands, &pass);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, numSets, sets, 0, NULL);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    finish();
  }
}

static void launch(Stages *s, VkPipelineLayout layout, uint32_t size[3]) {
  enum { IDENTIFIER = 32, STRIDE = 256 };
  VkRayTracingShaderGroupCreateInfoKHR groups[s->count];
  for (uint32_t i = 0; i < s->count; i++)
    groups[i] = (VkRayTracingShaderGroupCreateInfoKHR)INFO(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, NULL,
        VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, i, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR);
  VkRayTracingPipelineCreateInfoKHR info = INFO(RAY_TRACING_PIPELINE_CREATE_INFO_KHR, NULL, 0, s->count, s->infos, s->count, groups, 1, .layout = layout);
  VkPipeline pipeline;
  TRY(EXTENDED(vkCreateRayTracingPipelinesKHR)(device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

  Blob table = {s->count * STRIDE, calloc(s->count, STRIDE)};
  table.usage = VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  for (uint32_t i = 0; i < s->count; i++) {
    TRY(EXTENDED(vkGetRayTracingShaderGroupHandlesKHR)(device, pipeline, i, 1, IDENTIFIER, table.bytes + i * STRIDE));
    memcpy(table.bytes + i * STRIDE + IDENTIFIER, s->records[i].bytes, s->records[i].size);
  }
  VkBufferDeviceAddressInfo buffer = INFO(BUFFER_DEVICE_ADDRESS_INFO, .buffer = upload(&table, table.size));
  VkDeviceAddress start = vkGetBufferDeviceAddress(device, &buffer);
  VkStridedDeviceAddressRegionKHR none = {0}, generation = {start, STRIDE, STRIDE}, callables = {start + STRIDE, STRIDE, table.size - STRIDE};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
  EXTENDED(vkCmdTraceRaysKHR)(commands, &generation, &none, &none, &callables, size[0], size[1], size[2]);
}

// runPipeline returns 0 if the job has no stages.
static int runPipeline(VkPipelineLayout layout, uint32_t numSets, VkDescriptorSet *sets, Binding *bindings, uint32_t size[3]) {
  uint32_t topology = word();
  Stages s = {word()};
  if (!s.count) return 0;
  for (uint32_t i = 0; i < s.count; i++) {
    s.infos[i] = (VkPipelineShaderStageCreateInfo)INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = word());
    Blob code = blob();
    VkShaderModuleCreateInfo module = INFO(SHADER_MODULE_CREATE_INFO, .codeSize = code.size, .pCode = (void *)code.bytes);
    TRY(vkCreateShaderModule(device, &module, NULL, &s.infos[i].module));
    s.infos[i].pName = blob().bytes;
    s.records[i] = blob();
    s.bits |= s.infos[i].stage;
  }
  if (runs > 1) {
    timeDraws(&s, layout, numSets, sets, size[0], size[1]);
    return 1;
  }
  int tracesRays = s.bits & VK_SHADER_STAGE_RAYGEN_BIT_KHR;
  VkPipelineBindPoint point = tracesRays ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR : VK_PIPELINE_BIND_POINT_GRAPHICS;
  vkCmdBindDescriptorSets(commands, point, layout, 0, numSets, sets, 0, NULL);
  if (tracesRays) launch(&s, layout, size);
  else draw(&s, topology, layout, bindings, size);
  finish();
  return 1;
}
