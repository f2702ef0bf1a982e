package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	formatPattern    = regexp.MustCompile(`<(R|RG|RGBA)(\d+)([fF]?)>`)
	wordCountPattern = regexp.MustCompile(`(?:Load|float)(\d)`)
)

// loadTemplate sums only the components that are loaded. The original sums copies of them into a vec4,
// which the drivers' compilers reduce to the same.
const loadTemplate = `layout(local_size_x = %d, local_size_y = %d) in;
layout(binding = 0) buffer B { vec4 result[]; };
layout(binding = 1) readonly buffer C { uint zero; };
layout(binding = 2) %s
shared vec4 sums[256];
void main() {
  vec4 sum = vec4(0);
  uint t = gl_LocalInvocationIndex;
  uvec2 xy = gl_LocalInvocationID.xy;
  %s
  sums[t] = sum;
  barrier();
  if (gl_WorkGroupID.x == zero) result[t] = sums[255 - t];
}`

// buildGen11LoadBenchmarks leaves out the uniform rows, because Intel's Windows compiler replaces those loads.
func buildGen11LoadBenchmarks(r record) []microbenchmark {
	if r["pattern"] == "uniform" {
		return nil
	}
	return buildLoadBenchmarks(r)
}

// buildLoadBenchmarks repeats one of perftest's load rates on enough workgroups to fill a compute unit twice.
func buildLoadBenchmarks(r record) []microbenchmark {
	access, pattern := r["access"], r["pattern"]
	var source, declaration, binding string
	if match := formatPattern.FindStringSubmatch(access); match != nil {
		var format string
		for _, channel := range match[1] {
			format += string(channel) + match[2]
		}
		if format += "_UNORM"; match[3] != "" {
			format = strings.Replace(format, "UNORM", "SFLOAT", 1)
		}
		source, declaration, binding = buildFormattedLoad(access, pattern, format, "xyzw"[:len(match[1])])
	} else {
		source, declaration, binding = buildRawLoad(access, pattern)
	}
	script := formatScript(source, "BUFFER result DATA_TYPE float SIZE 1024 FILL 1\nBUFFER zero DATA_TYPE uint32 SIZE 1 FILL 0\n"+declaration,
		"BIND BUFFER result AS storage DESCRIPTOR_SET 0 BINDING 0\nBIND BUFFER zero AS storage DESCRIPTOR_SET 0 BINDING 1\nBIND BUFFER data AS "+binding+" DESCRIPTOR_SET 0 BINDING 2", "14 1 1")
	return []microbenchmark{{label: access + " " + pattern, measuredValue: r.parseFloat("speed"), script: script, convertTime: func(cycles, _ float64) float64 { return 1e5 / cycles }}}
}

func formatBufferLoop(pattern, read, swizzle string) string {
	start := map[string]string{"uniform": "0u", "linear": "t", "random": "3 * t % 16"}[pattern]
	return fmt.Sprintf("for (uint i = 0; i < 256; i++) { uint index = (%s + i) | zero; sum.%s += %s.%[2]s; }", start, swizzle, read)
}

func buildFormattedLoad(access, pattern, format, swizzle string) (source, declaration, binding string) {
	if strings.HasPrefix(access, "Buffer") {
		loop := formatBufferLoop(pattern, "texelFetch(data, int(index))", swizzle)
		return fmt.Sprintf(loadTemplate, 256, 1, "uniform samplerBuffer data;", loop), "BUFFER data FORMAT " + format + " SIZE 1024 FILL 0", "uniform_texel_buffer"
	}
	read, filter := "texelFetch(data, ivec2(at), 0)", "nearest"
	if strings.Contains(access, "Sample") {
		read = "textureLod(data, (vec2(at) + 0.5) / 32, 0)"
	}
	if strings.Contains(access, "bilinear") {
		filter = "linear"
	}
	start := map[string]string{"uniform": "uvec2(0)", "linear": "xy", "random": "(3 * xy & 4)"}[pattern]
	loop := fmt.Sprintf("for (uint y = 0; y < 16; y++) for (uint x = 0; x < 16; x++) { uvec2 at = (%s + uvec2(x, y)) | zero; sum.%s += %s.%[2]s; }", start, swizzle, read)
	declaration = fmt.Sprintf("IMAGE data FORMAT %s DIM_2D WIDTH 32 HEIGHT 32 FILL 0\nSAMPLER s MAG_FILTER %s MIN_FILTER %[2]s", format, filter)
	return fmt.Sprintf(loadTemplate, 16, 16, "uniform sampler2D data;", loop), declaration, "combined_image_sampler SAMPLER s"
}

func buildRawLoad(access, pattern string) (source, declaration, binding string) {
	wordCount := 1
	if match := wordCountPattern.FindStringSubmatch(access); match != nil {
		wordCount, _ = strconv.Atoi(match[1]) // the pattern matched a digit
	}
	declaration = "BUFFER data DATA_TYPE float SIZE 4096 FILL 0"
	if strings.HasPrefix(access, "cbuffer") {
		return fmt.Sprintf(loadTemplate, 256, 1, "uniform A { vec4 data[1024]; };", formatBufferLoop(pattern, "data[index]", "xyzw")), declaration, "uniform"
	}
	firstWord, words := 0, []string{}
	if strings.Contains(access, "unaligned") {
		firstWord = 1
	}
	for i := range 4 {
		words = append(words, fmt.Sprintf("data[%d * index + %d]", wordCount, firstWord+i%wordCount))
	}
	return fmt.Sprintf(loadTemplate, 256, 1, "readonly buffer A { float data[]; };", formatBufferLoop(pattern, "vec4("+strings.Join(words, ", ")+")", "xyzw"[:wordCount])), declaration, "storage"
}
