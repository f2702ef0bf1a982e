package main

import (
	"fmt"
	"strings"
)

const channelCount, channelLength, rowCount, rowLength = 1536, 25650, 2048, 25000

var channelLoop = fmt.Sprintf("for (uint c = 0; c < %du; c++)", channelCount)

// formatDedispersionBody returns the loops in the subset that GLSL and C share, given the names of the built-in ids.
func formatDedispersionBody(r record, groupIDs, localIDs [2]string, formatCast func(typeName, value string) string) string {
	var positions [2]string
	for i, axis := range []string{"x", "y"} {
		group, tile := r.parseInt("group-"+axis), r.parseInt("tile-"+axis)
		if positions[i] = fmt.Sprintf("%s * %du + %s * %du + step%s", groupIDs[i], group*tile, localIDs[i], tile, axis); r["strided-"+axis] == "1" {
			positions[i] = fmt.Sprintf("%s * %du + %s + step%s * %du", groupIDs[i], group*tile, localIDs[i], axis, group)
		}
	}
	sample := fmt.Sprintf("samples[%du * c + x + %s]", channelLength, formatCast("uint", "measure * delay[c]"))
	return fmt.Sprintf(`{
  for (uint stepx = 0; stepx < %su; stepx++) {
    uint x = %s;
    for (uint stepy = 0; stepy < %su; stepy++) {
      uint row = %s;
      if (x < %du && row < %du) {
        float measure = 0.02f * %s, sum = 0;
        %s sum += %s;
        result[row * %[5]du + x] = sum;
      }
    }
  }
}`, r["tile-x"], positions[0], r["tile-y"], positions[1], rowLength, rowCount, formatCast("float", "row"), channelLoop, formatCast("float", formatCast("uint", sample)))
}

// buildDedispersion runs a shader whose three bindings are the samples, the result and the delays.
func buildDedispersion(r record, source string) microbenchmark {
	var delays strings.Builder
	computeInverseSquare := func(channel int) float64 { f := 1425 + 0.1953125*float64(channel); return 1 / (f * f) }
	for channel := range channelCount {
		fmt.Fprintf(&delays, "%f ", 4148.808*(computeInverseSquare(channel)-computeInverseSquare(channelCount-1))/0.00004096)
	}
	grid := fmt.Sprint((rowLength-1)/(r.parseInt("group-x")*r.parseInt("tile-x"))+1, (rowCount-1)/(r.parseInt("group-y")*r.parseInt("tile-y"))+1, 1)
	return microbenchmark{
		label:         fmt.Sprintf("%sx%s, tile %sx%s, strided %s%s", r["group-x"], r["group-y"], r["tile-x"], r["tile-y"], r["strided-x"], r["strided-y"]),
		script:        buildScript(source, grid, fmt.Sprintf("uint8 SIZE %d FILL 3", channelCount*channelLength), fmt.Sprintf("float SIZE %d FILL 0", rowCount*rowLength), "float DATA "+delays.String()+"END"),
		measuredValue: r.parseFloat(r["gpu"] + "-ms"), convertTime: func(_, microseconds float64) float64 { return microseconds / 1000 },
	}
}

func buildGLSLDedispersion(r record) []microbenchmark {
	body := formatDedispersionBody(r, [2]string{"gl_WorkGroupID.x", "gl_WorkGroupID.y"}, [2]string{"gl_LocalInvocationID.x", "gl_LocalInvocationID.y"},
		func(typeName, value string) string { return typeName + "(" + value + ")" })
	return []microbenchmark{buildDedispersion(r, fmt.Sprintf(`#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = %s, local_size_y = %s) in;
layout(binding = 0) readonly buffer A { uint8_t samples[]; };
layout(binding = 1) writeonly buffer B { float result[]; };
layout(binding = 2) readonly buffer C { float delay[]; };
void main() %s`, r["group-x"], r["group-y"], body))}
}

// buildUnrolledDedispersion unrolls the channel loop eight times in the source. Clang does so by itself, and RADV does not.
func buildUnrolledDedispersion(r record) []microbenchmark {
	benchmarks := buildGLSLDedispersion(r)
	benchmarks[0].script = strings.NewReplacer(
		"#extension", "#extension GL_EXT_control_flow_attributes : require\n#extension",
		channelLoop, fmt.Sprintf("for (uint first = 0; first < %du; first += 8) [[unroll]] for (uint i = 0, c = first; i < 8; i++, c++)", channelCount),
	).Replace(benchmarks[0].script)
	return benchmarks
}

// buildOpenCLDedispersion goes through clang, which also compiled the measured kernel.
func buildOpenCLDedispersion(r record) []microbenchmark {
	body := formatDedispersionBody(r, [2]string{"(uint)get_group_id(0)", "(uint)get_group_id(1)"}, [2]string{"(uint)get_local_id(0)", "(uint)get_local_id(1)"},
		func(typeName, value string) string { return "(" + typeName + ")(" + value + ")" })
	t := buildDedispersion(r, fmt.Sprintf(`__attribute__((reqd_work_group_size(%s, %s, 1)))
kernel void twin(global const uchar *samples, global float *result, global const float *delay) %s`, r["group-x"], r["group-y"], body))
	t.script = strings.NewReplacer("GLSL\n#version 450", "OPENCL-C", "ATTACH twin", "ATTACH twin ENTRY_POINT twin", "AS storage DESCRIPTOR_SET 0 BINDING", "KERNEL ARG_NUMBER").Replace(t.script)
	return []microbenchmark{t}
}
