// OpenCL's work-item and barrier functions, which otherwise come from a device library.
#define SHADERBENCH_BUILTIN static inline __attribute__((overloadable, always_inline, unused))
#define SHADERBENCH_AXIS(name, otherwise) \
	(axis == 0 ? __builtin_amdgcn_##name##_x() : axis == 1 ? __builtin_amdgcn_##name##_y() : \
	 axis == 2 ? __builtin_amdgcn_##name##_z() : otherwise)

SHADERBENCH_BUILTIN size_t get_local_id(uint axis) { return SHADERBENCH_AXIS(workitem_id, 0); }
SHADERBENCH_BUILTIN size_t get_group_id(uint axis) { return SHADERBENCH_AXIS(workgroup_id, 0); }
SHADERBENCH_BUILTIN size_t get_local_size(uint axis) { return SHADERBENCH_AXIS(workgroup_size, 1); }
SHADERBENCH_BUILTIN size_t get_global_size(uint axis) { return SHADERBENCH_AXIS(grid_size, 1); }
SHADERBENCH_BUILTIN size_t get_num_groups(uint axis) { return (uint)get_global_size(axis) / (uint)get_local_size(axis); }
SHADERBENCH_BUILTIN size_t get_global_offset(uint axis) { return 0; }

SHADERBENCH_BUILTIN size_t get_global_id(uint axis) {
	return (uint)get_group_id(axis) * (uint)get_local_size(axis) + (uint)get_local_id(axis);
}

SHADERBENCH_BUILTIN void barrier(cl_mem_fence_flags flags) {
	__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
	__builtin_amdgcn_s_barrier();
	__builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
