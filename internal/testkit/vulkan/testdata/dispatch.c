// Dispatches one compute shader, or runs a pipeline of pipelines.c, on Vulkan's first device.
// vulkan.go writes the job to stdin, as 32-bit words and blobs that start with their length in bytes:
//
//   code  entry  x y z  push  specEntries  specData  bindings  (set binding type format shape count  blob...)...  pipeline
//
// Afterwards each buffer's bytes go to stdout, in the same order.
// With the argument "probe", it only checks that there is a device. With "time", it
// dispatches or draws again and again, and prints the nanoseconds of the quickest run instead.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vulkan.h>

#define INFO(kind, ...) {.sType = VK_STRUCTURE_TYPE_##kind, __VA_ARGS__}
#define TRY(call) succeed(call, #call)
// The one or two buffers of this binding also take stream output.
#define CAPTURED 999

typedef struct { uint32_t size; char *bytes; VkBuffer buffer; VkBufferUsageFlags usage; } Blob;
typedef struct { uint32_t view, width, height, depth, layers, mips, samples; } Shape;
typedef struct { uint32_t set, number, type, format, count; Shape shape; Blob *buffers; } Binding;

static VkPhysicalDevice gpu;
static VkDevice device;
static VkCommandBuffer commands;
static int runs = 1;
static long long quickest;

static void *enableExtensions(VkDeviceCreateInfo *info);
static int runPipeline(VkPipelineLayout layout, uint32_t numSets, VkDescriptorSet *sets, Binding *bindings, uint32_t size[3]);

static void succeed(VkResult result, const char *call) {
  if (result == VK_SUCCESS) return;
  fprintf(stderr, "%.*s gave %d\n", (int)strcspn(call, "("), call, result);
  exit(1);
}

static uint32_t word(void) {
  uint32_t n;
  if (fread(&n, 4, 1, stdin) != 1) exit(2);
  return n;
}

static Blob blob(void) {
  Blob b = {word()};
  b.bytes = calloc(b.size + 1, 1);
  if (fread(b.bytes, 1, b.size, stdin) != b.size) exit(2);
  return b;
}

// Every feature that the device has is turned on.
static void start(void) {
  VkApplicationInfo app = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
  VkInstanceCreateInfo instanceInfo = INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &app);
  VkInstance instance;
  TRY(vkCreateInstance(&instanceInfo, NULL, &instance));
  uint32_t count = 1;
  if (vkEnumeratePhysicalDevices(instance, &count, &gpu) < 0 || count == 0) succeed(VK_ERROR_INITIALIZATION_FAILED, "looking for a device");
  float priority = 1;
  VkDeviceQueueCreateInfo queue = INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority);
  VkDeviceCreateInfo info = INFO(DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue);
  VkPhysicalDeviceVulkan11Features v11 = INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = enableExtensions(&info));
  VkPhysicalDeviceVulkan12Features v12 = INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v11);
  VkPhysicalDeviceVulkan13Features v13 = INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = &v12);
  VkPhysicalDeviceFeatures2 all = INFO(PHYSICAL_DEVICE_FEATURES_2, .pNext = &v13);
  vkGetPhysicalDeviceFeatures2(gpu, &all);
  info.pNext = &all;
  TRY(vkCreateDevice(gpu, &info, NULL, &device));
}

// upload moves a blob into mapped memory, where it stays.
static VkBuffer upload(Blob *b, VkDeviceSize size) {
  VkBufferCreateInfo info = INFO(BUFFER_CREATE_INFO, .size = size,
      .usage = VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | b->usage);
  VkBuffer buffer;
  TRY(vkCreateBuffer(device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(gpu, &kinds);
  VkMemoryAllocateFlagsInfo addressed = INFO(MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
  VkMemoryAllocateInfo allocation = INFO(MEMORY_ALLOCATE_INFO, .pNext = b->usage ? &addressed : NULL, .allocationSize = needs.size);
  while (!(needs.memoryTypeBits >> allocation.memoryTypeIndex & 1) ||
         !(kinds.memoryTypes[allocation.memoryTypeIndex].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    allocation.memoryTypeIndex++;
  VkDeviceMemory memory;
  void *mapped;
  TRY(vkAllocateMemory(device, &allocation, NULL, &memory));
  TRY(vkBindBufferMemory(device, buffer, memory, 0));
  TRY(vkMapMemory(device, memory, 0, size, 0, &mapped));
  memset(mapped, 0, size);
  b->bytes = memcpy(mapped, b->bytes, b->size);
  return b->buffer = buffer;
}

static uint32_t atLevel(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

// picture makes an image of 4-byte texels. Vulkan cannot copy into a multisampled one, so each sample gets the first texel.
static VkImageView picture(Binding *b, Blob *data) {
  static const VkImageType types[] = {0, 1, 2, 1, 0, 1, 1};
  Shape s = b->shape;
  VkImageCreateInfo info = INFO(IMAGE_CREATE_INFO, .imageType = types[s.view], .format = b->format, .extent = {s.width, s.height, s.depth},
      .mipLevels = s.mips, .arrayLayers = s.layers, .samples = s.samples,
      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | data->usage |
               (b->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT : 0),
      .flags = s.view == VK_IMAGE_VIEW_TYPE_CUBE || s.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0);
  VkImage image;
  TRY(vkCreateImage(device, &info, NULL, &image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image, &needs);
  VkMemoryAllocateInfo allocation = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = __builtin_ctz(needs.memoryTypeBits));
  VkDeviceMemory memory;
  TRY(vkAllocateMemory(device, &allocation, NULL, &memory));
  TRY(vkBindImageMemory(device, image, memory, 0));

  VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, s.mips, 0, s.layers};
  VkImageMemoryBarrier barrier = INFO(IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .image = image, .subresourceRange = all);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
  data->usage = 0;
  VkBuffer source = upload(data, data->size);
  VkClearColorValue first = {.uint32 = {*(uint32_t *)data->bytes}};
  if (s.samples > 1) vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &first, 1, &all);
  for (uint32_t level = 0, offset = 0; s.samples == 1 && level < s.mips; level++) {
    VkExtent3D size = {atLevel(s.width, level), atLevel(s.height, level), atLevel(s.depth, level)};
    VkBufferImageCopy copy = {.bufferOffset = offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, s.layers}, .imageExtent = size};
    vkCmdCopyBufferToImage(commands, source, image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    offset += 4 * size.width * size.height * size.depth * s.layers;
  }
  barrier.oldLayout = barrier.newLayout, barrier.srcAccessMask = barrier.dstAccessMask;
  barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);

  VkImageViewCreateInfo viewInfo = INFO(IMAGE_VIEW_CREATE_INFO, .image = image, .viewType = s.view, .format = b->format, .subresourceRange = all);
  VkImageView view;
  TRY(vkCreateImageView(device, &viewInfo, NULL, &view));
  return view;
}

// Every sampler is linear and clamps.
static void attachImage(VkDescriptorSet set, Binding *b, uint32_t element) {
  VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  VkSamplerCreateInfo linear = INFO(SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
      .addressModeU = clamp, .addressModeV = clamp, .addressModeW = clamp, .maxLod = VK_LOD_CLAMP_NONE);
  if (b->type == VK_DESCRIPTOR_TYPE_SAMPLER) TRY(vkCreateSampler(device, &linear, NULL, &image.sampler));
  else image.imageView = picture(b, &b->buffers[element]);
  VkWriteDescriptorSet write = INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = b->number, .dstArrayElement = element,
      .descriptorCount = 1, .descriptorType = b->type, .pImageInfo = &image);
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void attach(VkDescriptorSet set, Binding *b, uint32_t element) {
  if (b->type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) return attachImage(set, b, element);
  VkDescriptorBufferInfo whole = {.range = b->buffers[element].size};
  if (b->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) whole.range = (whole.range + 15) / 16 * 16;
  whole.buffer = upload(&b->buffers[element], whole.range);
  VkBufferViewCreateInfo viewInfo = INFO(BUFFER_VIEW_CREATE_INFO, .buffer = whole.buffer, .format = b->format, .range = whole.range);
  VkBufferView view = VK_NULL_HANDLE;
  if (b->format) TRY(vkCreateBufferView(device, &viewInfo, NULL, &view));
  VkWriteDescriptorSet write = INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = b->number, .dstArrayElement = element,
      .descriptorCount = 1, .descriptorType = b->type, .pBufferInfo = &whole, .pTexelBufferView = &view);
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

// fill makes one descriptor set, from a pool of its own.
static VkDescriptorSet fill(uint32_t number, Binding *bindings, uint32_t count, VkDescriptorSetLayout *layout) {
  VkDescriptorSetLayoutBinding rows[count + 1];
  VkDescriptorPoolSize sizes[count + 1];
  uint32_t n = 0;
  for (Binding *b = bindings; b < bindings + count; b++) {
    if (b->set != number) continue;
    rows[n] = (VkDescriptorSetLayoutBinding){b->number, b->type, b->count, VK_SHADER_STAGE_ALL};
    sizes[n++] = (VkDescriptorPoolSize){b->type, b->count};
  }
  VkDescriptorSetLayoutCreateInfo layoutInfo = INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = n, .pBindings = rows);
  TRY(vkCreateDescriptorSetLayout(device, &layoutInfo, NULL, layout));
  VkDescriptorPoolCreateInfo poolInfo = INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = n, .pPoolSizes = sizes);
  VkDescriptorSetAllocateInfo allocation = INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = layout);
  TRY(vkCreateDescriptorPool(device, &poolInfo, NULL, &allocation.descriptorPool));
  VkDescriptorSet set;
  TRY(vkAllocateDescriptorSets(device, &allocation, &set));
  for (Binding *b = bindings; b < bindings + count; b++)
    for (uint32_t i = 0; b->set == number && i < b->count; i++) attach(set, b, i);
  return set;
}

static VkPipeline compile(Blob code, Blob entry, Blob specEntries, Blob specData, VkPipelineLayout layout) {
  VkSpecializationInfo spec = {specEntries.size / sizeof(VkSpecializationMapEntry), (void *)specEntries.bytes, specData.size, specData.bytes};
  VkShaderModuleCreateInfo moduleInfo = INFO(SHADER_MODULE_CREATE_INFO, .codeSize = code.size, .pCode = (void *)code.bytes);
  VkComputePipelineCreateInfo info = INFO(COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
      .stage = INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = entry.bytes, .pSpecializationInfo = &spec));
  TRY(vkCreateShaderModule(device, &moduleInfo, NULL, &info.stage.module));
  VkPipeline pipeline;
  TRY(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void record(void) {
  VkCommandPoolCreateInfo poolInfo = INFO(COMMAND_POOL_CREATE_INFO);
  VkCommandBufferAllocateInfo allocation = INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1);
  VkCommandBufferBeginInfo begin = INFO(COMMAND_BUFFER_BEGIN_INFO);
  TRY(vkCreateCommandPool(device, &poolInfo, NULL, &allocation.commandPool));
  TRY(vkAllocateCommandBuffers(device, &allocation, &commands));
  TRY(vkBeginCommandBuffer(commands, &begin));
}

static long long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void finish(void) {
  VkMemoryBarrier toHost = INFO(MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0, NULL, 0, NULL);
  TRY(vkEndCommandBuffer(commands));
  VkSubmitInfo submit = INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  long long started = nanoseconds();
  TRY(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  TRY(vkDeviceWaitIdle(device));
  long long took = nanoseconds() - started;
  if (!quickest || took < quickest) quickest = took;
}

int main(int argc, char **argv) {
  start();
  const char *mode = argc > 1 ? argv[1] : "";
  if (!strcmp(mode, "probe")) _Exit(0);
  if (!strcmp(mode, "time")) runs = 21;
  Blob code = blob(), entry = blob();
  uint32_t x = word(), y = word(), z = word();
  Blob push = blob(), specEntries = blob(), specData = blob();
  uint32_t count = word(), numSets = 1;
  Binding *bindings = calloc(count + 1, sizeof *bindings);
  for (Binding *b = bindings; b < bindings + count; b++) {
    b->set = word(), b->number = word(), b->type = word(), b->format = word();
    b->shape = *(Shape *)blob().bytes, b->count = word();
    b->buffers = calloc(b->count, sizeof(Blob));
    for (uint32_t i = 0; i < b->count; i++) b->buffers[i] = blob();
    if (b->number == CAPTURED) b->buffers[0].usage = b->buffers[b->count - 1].usage = VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT;
    if (b->set >= numSets) numSets = b->set + 1;
  }

  record();
  VkDescriptorSetLayout setLayouts[numSets];
  VkDescriptorSet sets[numSets];
  for (uint32_t i = 0; i < numSets; i++) sets[i] = fill(i, bindings, count, &setLayouts[i]);
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  VkPipelineLayoutCreateInfo layoutInfo = INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = numSets, .pSetLayouts = setLayouts,
      .pushConstantRangeCount = 1, .pPushConstantRanges = &range);
  VkPipelineLayout layout;
  TRY(vkCreatePipelineLayout(device, &layoutInfo, NULL, &layout));

  int isCompute = !runPipeline(layout, numSets, sets, bindings, (uint32_t[]){x, y, z});
  VkPipeline pipeline = isCompute ? compile(code, entry, specEntries, specData, layout) : VK_NULL_HANDLE;
  for (int run = 0; isCompute && run < runs; run++) {
    if (run) record();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, numSets, sets, 0, NULL);
    if (push.size) vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push.size, push.bytes);
    vkCmdDispatch(commands, x, y, z);
    finish();
  }

  if (runs > 1) printf("%lld", quickest);
  for (Binding *b = bindings; runs == 1 && b < bindings + count; b++)
    for (uint32_t i = 0; i < b->count; i++) fwrite(b->buffers[i].bytes, 1, b->buffers[i].size, stdout);
  // The driver's threads are still alive, so its exit handlers must not run.
  _Exit(fflush(stdout) != 0);
}
