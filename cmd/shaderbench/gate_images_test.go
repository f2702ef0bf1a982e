package main

import "testing"

func TestImageSizeIsReadFromDescriptor(t *testing.T) {
	runInputCases(t, "box.comp", []gateCase{
		{name: "a bounds check passes", head: `edit '// more' 'if (any(greaterThanEqual(p, imageSize(target)))) return;'`, expectedPatterns: []string{`^changed$`}},
		// Any other size would store nothing, unlike the reference interpreter.
		{name: "every bit of the size is read", command: "shaderbench measure --format csv", expectedPatterns: []string{`^shaders/box.comp,.*,ok,.*,100,`},
			base: `edit '// more' 'if (imageSize(source) != ivec2(4099, 517)) return;'
				configure '[[corpus.input]]' 'match = "*.comp"' 'images = { source = { size = [4099, 517] } }'`},
	})
}
