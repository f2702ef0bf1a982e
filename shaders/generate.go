//go:build ignore

// Generate rebuilds the SPIR-V beside each GLSL file of the corpus.
package main

import (
	"log"
	"os/exec"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	for _, pattern := range []string{"*/*.comp", "*/*.frag", "*/*.vert"} {
		sources, err := filepath.Glob(pattern)
		if err != nil {
			log.Fatal(err)
		}
		for _, source := range sources {
			dir, name := filepath.Split(source)
			// -g records line numbers and the source text; the bare name keeps paths out.
			glslang := exec.Command("glslang", "-V", "-g", "--target-env", "vulkan1.1", name, "-o", name+".spv")
			glslang.Dir = dir
			if output, err := glslang.CombinedOutput(); err != nil {
				log.Fatalf("%s: %v\n%s", source, err, output)
			}
		}
	}
}
