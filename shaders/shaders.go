// Package shaders is the built-in corpus: AmberScript workloads, their GLSL, and
// the SPIR-V built from it, so that measuring them needs no other program.
package shaders

import "embed"

//go:generate go run generate.go

// FS holds a directory for each kind of workload. The module for a source such as
// compute/scan.comp is next to it, as compute/scan.comp.spv.
//
//go:embed */*.amber */*.comp */*.frag */*.vert */*.spv
var FS embed.FS
