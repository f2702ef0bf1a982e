// Preloading this library lets ANV compile shaders for Tiger Lake on a machine with no Intel GPU. It replaces
// libdrm's list of devices, and answers the i915 requests that ANV makes before it compiles. It runs nothing.
// See docs/toolchains.md for how to build it.

#define _GNU_SOURCE
#include <errno.h>
#include <i915_drm.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

enum { INTEL_VENDOR_ID = 0x8086, TIGER_LAKE_GT2_ID = 0x9a49, SUBSLICE_COUNT = 6, EUS_PER_SUBSLICE = 16 };

// ANV maps each buffer from the device node, and every mapping of this one is zeroed memory.
static char *node_paths[DRM_NODE_MAX] = {[DRM_NODE_RENDER] = "/dev/zero"};

static drmDevice render_device = {
    .nodes = node_paths,
    .available_nodes = 1 << DRM_NODE_RENDER,
    .bustype = DRM_BUS_PCI,
    .businfo.pci = &(drmPciBusInfo){0},
    .deviceinfo.pci = &(drmPciDeviceInfo){.vendor_id = INTEL_VENDOR_ID, .device_id = TIGER_LAKE_GT2_ID},
};

int drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices) {
  const char *family = getenv("INTEL_STUB_GPU_PLATFORM");
  if (family && strcmp(family, "tgl") != 0) {
    fprintf(stderr, "intel-shim: family %s is not supported; expected tgl\n", family);
    return 0;
  }
  if (devices && max_devices > 0)
    devices[0] = &render_device;
  return 1;
}

int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *device) {
  return drmGetDevices2(flags, device, 1) == 1 ? 0 : -ENODEV;
}

// The device is static, so there is nothing to free.
void drmFreeDevice(drmDevicePtr *device) {}
void drmFreeDevices(drmDevicePtr devices[], int count) {}

// libdrm asks for the lengths first, and rejects an empty string.
static void get_version(struct drm_version *version) {
  static const char name[] = "i915";
  char *buffers[] = {version->name, version->date, version->desc};
  __kernel_size_t *lengths[] = {&version->name_len, &version->date_len, &version->desc_len};
  for (int i = 0; i < 3; i++) {
    if (buffers[i] && *lengths[i] >= strlen(name))
      memcpy(buffers[i], name, strlen(name));
    *lengths[i] = strlen(name);
  }
}

static int get_parameter(int id) {
  if (id == I915_PARAM_CHIPSET_ID)
    return TIGER_LAKE_GT2_ID;
  if (id == I915_PARAM_MMAP_GTT_VERSION)
    return 4; // the first with DRM_IOCTL_I915_GEM_MMAP_OFFSET
  if (id == I915_PARAM_CS_TIMESTAMP_FREQUENCY)
    return 19200000;
  return id != I915_PARAM_PERF_REVISION; // the others ask for a feature
}

// A query with a length of 0 asks for the size of its answer.
static void query_topology(struct drm_i915_query_item *item) {
  struct __attribute__((packed)) {
    uint8_t slices, subslices;
    uint16_t eus[SUBSLICE_COUNT];
  } masks = {1, (1 << SUBSLICE_COUNT) - 1};
  memset(masks.eus, 0xff, sizeof masks.eus);
  struct drm_i915_query_topology_info header = {
      .max_slices = 1, .max_subslices = SUBSLICE_COUNT, .max_eus_per_subslice = EUS_PER_SUBSLICE,
      .subslice_offset = 1, .subslice_stride = 1, .eu_offset = 2, .eu_stride = sizeof masks.eus[0]};
  if (item->length >= (int)(sizeof header + sizeof masks)) {
    char *answer = (char *)(uintptr_t)item->data_ptr;
    memcpy(answer, &header, sizeof header);
    memcpy(answer + sizeof header, &masks, sizeof masks);
  }
  item->length = sizeof header + sizeof masks;
}

static void run_queries(struct drm_i915_query *query) {
  struct drm_i915_query_item *items = (void *)(uintptr_t)query->items_ptr;
  for (uint32_t i = 0; i < query->num_items; i++) {
    if (items[i].query_id == DRM_I915_QUERY_TOPOLOGY_INFO)
      query_topology(&items[i]);
    else
      items[i].length = -EINVAL;
  }
}

// Every DRM request succeeds. Those that are not listed change nothing.
int ioctl(int fd, unsigned long request, ...) {
  static atomic_uint last_handle;
  va_list arguments;
  va_start(arguments, request);
  union {
    struct drm_version version;
    struct drm_get_cap capability;
    struct drm_syncobj_create syncobj;
    struct drm_i915_getparam parameter;
    struct drm_i915_query query;
    struct drm_i915_gem_context_param context_parameter;
    struct drm_i915_gem_create buffer; // also the start of drm_i915_gem_create_ext
    struct drm_i915_gem_userptr user_buffer;
  } *data = va_arg(arguments, void *);
  va_end(arguments);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
    return syscall(SYS_ioctl, fd, request, data);

  switch ((uint32_t)request) {
  case DRM_IOCTL_VERSION:
    get_version(&data->version);
    break;
  case DRM_IOCTL_GET_CAP:
    data->capability.value = 1;
    break;
  case DRM_IOCTL_SYNCOBJ_CREATE:
    data->syncobj.handle = ++last_handle;
    break;
  case DRM_IOCTL_I915_GETPARAM:
    *data->parameter.value = get_parameter(data->parameter.param);
    break;
  case DRM_IOCTL_I915_QUERY:
    run_queries(&data->query);
    break;
  case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM:
    if (data->context_parameter.param == I915_CONTEXT_PARAM_GTT_SIZE)
      data->context_parameter.value = 1ull << 48;
    break;
  case DRM_IOCTL_I915_GEM_CREATE:
  case DRM_IOCTL_I915_GEM_CREATE_EXT:
    data->buffer.handle = ++last_handle;
    break;
  case DRM_IOCTL_I915_GEM_USERPTR:
    data->user_buffer.handle = ++last_handle;
    break;
  }
  return 0;
}
