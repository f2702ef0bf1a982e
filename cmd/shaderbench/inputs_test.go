package main

import (
	"path/filepath"
	"testing"
)

// runInputCases runs gate cases in a repository whose one shader is a file of testdata/inputs.
// Their commands also have edit, which is replace for that file.
func runInputCases(t *testing.T, file string, cases []gateCase) {
	source, err := filepath.Abs(filepath.Join("testdata", "inputs", file))
	if err != nil {
		t.Fatal(err)
	}
	defineEdit := `edit() { replace shaders/` + file + ` "$@"; }` + "\n"
	for i := range cases {
		c := &cases[i]
		c.base = defineEdit + "rm shaders/*; cp '" + source + "' shaders\n" + c.base
		if c.command != "" {
			c.command = defineEdit + c.command
		}
	}
	runGateCases(t, cases)
}

const (
	// sameWorkPattern matches loops that ran as often on both sides. Cycles also follow the small changes in the code.
	sameWorkPattern      = `^taken-branches +\d+ +\d+ +~`
	tenfoldCyclesPattern = `^shaders/\S+ \w+ +\d+ +\d+ +\+\d{3,}\.\d+% .*\(source\)`
)

func TestCyclesAreStableAcrossInterfaceEdits(t *testing.T) {
	const (
		addMember  = `edit 'int tapCount;' 'uint flags; int tapCount;'`
		rebind     = `edit 'set = 0, binding = 1' 'set = 2, binding = 7'`
		rename     = `edit tapCount sampleTotal; edit weight strength`
		addVarying = `edit '^layout.location = 1. in' 'layout(location = 0) in vec4 tint; &'; edit '// more' 'color += tint; // more'`
		addTexture = `edit '^void main' 'layout(binding = 0) uniform sampler2D mask; &'; edit '// more' 'color *= texture(mask, uv); // more'`
		slowDown   = `edit 'x += 1.0' 'x += 0.05'`
	)
	runInputCases(t, "shade.frag", []gateCase{
		{name: "a new member, another binding and other names", head: addMember + ";" + rebind + ";" + rename, expectedPatterns: []string{sameWorkPattern}},
		{name: "a new varying", head: addVarying, expectedPatterns: []string{sameWorkPattern}},
		{name: "a slowdown with all of these and a new texture", head: addMember + ";" + rebind + ";" + rename + ";" + addVarying + ";" + addTexture + ";" + slowDown,
			expectedExitCode: 1, expectedPatterns: []string{tenfoldCyclesPattern}},
	})
}

func TestBaseAndHeadUseSameInputProfile(t *testing.T) {
	const (
		// The cube of the default count exceeds the step limit, and that of a fallback profile is below the base's count.
		exceedStepLimit = `edit 'i < params.count' 'i < params.count * params.count * params.count'`
		addLargerMode   = `edit '// more' 'if (params.mode == 9u) v = pow(atan(v, v.wzyx), asin(v)) / tan(acos(v)) + tanh(v);'; edit '7u) for' '7u \&\& params.count > 0u) for'`
		compareFiles    = `git checkout -q main; shaderbench measure --format csv > ../base.csv; git checkout -q topic; shaderbench measure --format json > ../head.json
			shaderbench compare ../base.csv ../head.json --fail-on-regression`
		recordHeadFirst = `shaderbench measure --format json > ../head.json; git checkout -q main; shaderbench measure --format json > ../base.json
			shaderbench import ../head.json --commit second --parent first; shaderbench import ../base.json --commit first
			shaderbench compare first second --fail-on-regression`
	)
	slowerMode := addLargerMode + `; edit 'i < 20u' 'i < 200u'`
	lostCycles := []string{`^LOST-CYCLES: +shaders/modes.comp compute.*step limit`}
	runInputCases(t, "modes.comp", []gateCase{
		{name: "the head exceeds the step limit", head: exceedStepLimit, expectedExitCode: 1, expectedPatterns: lostCycles},
		{name: "the base exceeded the step limit", base: exceedStepLimit, head: `edit 'params.count . params.count . ' ''`, expectedPatterns: []string{`^improved`}},
		{name: "a loop is endless unless its count is small", head: `edit 'params.count; i++' 'params.count; i = (i + 1u) % 8u'`, expectedExitCode: 1, expectedPatterns: lostCycles},
		{name: "the head is too slow for a full launch", head: `edit 'i < params.count' 'i < 100u * params.count'`,
			expectedExitCode: 1, expectedPatterns: []string{tenfoldCyclesPattern}},
		{name: "the head reports another mode", head: slowerMode, expectedExitCode: 1, expectedPatterns: []string{tenfoldCyclesPattern}},
		{name: "between result files", head: slowerMode, command: compareFiles, expectedExitCode: 1, expectedPatterns: []string{tenfoldCyclesPattern}},
		{name: "in history that arrives out of order", head: slowerMode, command: recordHeadFirst, expectedExitCode: 1, expectedPatterns: []string{tenfoldCyclesPattern}},
		{name: "against the inputs of an earlier release", head: `edit '// more' '// a comment'`,
			command: `git checkout -q main; shaderbench measure --format json > ../base.json; git checkout -q topic; shaderbench measure --format json > ../head.json
				sed -i.bak -E 's/"inputRuns": ?"[^"]*"/"inputRuns":""/; s/"workloadHash": ?"[^"]*"/"workloadHash":"1"/; s/"cycles": ?[0-9]+/"cycles":9/' ../base.json
				shaderbench compare ../base.json ../head.json --fail-on-regression`,
			expectedPatterns: []string{`the workload of 2 shaders changed`}},
	})
}

func TestLaunchDoesNotDependOnWorkgroupSize(t *testing.T) {
	runInputCases(t, "modes.comp", []gateCase{
		{name: "a wider workgroup", head: `edit 'size_x = 8' 'size_x = 16'`, expectedPatterns: []string{`^executed-instructions +\d+ +\d+ +(~|[-+](<\.01|0\.\d+)%)`}},
		{name: "a bounds check passes in every shape", base: `edit 'uint mode;' 'uint mode; ivec2 limit;'; edit '  vec4 v =' 'if (any(greaterThanEqual(pixel, params.limit))) return; &'`,
			head: `edit '8, local_size_y = 8' '32, local_size_y = 32'`, command: "shaderbench compare main HEAD", expectedPatterns: []string{sameWorkPattern}},
		{name: "one invocation for each workgroup", head: `edit '8, local_size_y = 8' '1, local_size_y = 1'`, expectedExitCode: 1, expectedPatterns: []string{tenfoldCyclesPattern}},
		{name: "lost occupancy costs cycles", head: `edit '^void main' 'shared vec4 tile[4000]; &'; edit '// more' 'tile[gl_LocalInvocationIndex] = v; v = tile[gl_LocalInvocationIndex ^ 1u];'`,
			expectedExitCode: 1, expectedPatterns: []string{`^cycles .* \+\d{2,}\.\d+% .*regressed`}},
	})
}

func TestBooleanConstantsAreFlipped(t *testing.T) {
	runInputCases(t, "modes.comp", []gateCase{
		{name: "a slowdown behind a false constant", head: `edit 'i < 30u' 'i < 3000u'`,
			expectedExitCode: 1, expectedPatterns: []string{`^regressed: 1 hurt$`, `^shaders/modes.comp:3=true compute .* \+\d{3,}`}},
		{name: "the constant is removed", head: `edit 'layout.constant_id = 3. ' ''`, expectedPatterns: []string{`1 removed`}},
		{name: "a permutation sets it", base: `configure '[[corpus.permutation]]' 'match = "*.comp"' 'specialize = { 3 = [false] }'`,
			command: "shaderbench measure", expectedPatterns: []string{`^shaders/modes.comp:3=false `, `^1 result: `}},
		{name: "at most eight", base: `for id in 4 5 6 7 8 9 10 11 12; do edit '^void main' "layout(constant_id = $id) const bool flag$id = true; &"; edit '; void main' ';\nvoid main'; done`,
			command: "shaderbench measure --static", expectedPatterns: []string{`^shaders/modes.comp:10=false `, `^9 results`}},
	})
}

func TestBaseShaderRunsOnHeadWorkload(t *testing.T) {
	const rerunPattern = `base's shader ran on the head's workload: shaders/sum.amber`
	const shrinkAndSlowDown = `edit 'RUN p 64' 'RUN p 1'; edit 400u 600u`
	runInputCases(t, "sum.amber", []gateCase{
		{name: "a smaller workload hides no slowdown", head: shrinkAndSlowDown, expectedExitCode: 1, expectedPatterns: []string{rerunPattern, `^cycles .* \+[45]\d\.\d+%`}},
		{name: "in the working tree", command: shrinkAndSlowDown + "; gate .", expectedExitCode: 1, expectedPatterns: []string{rerunPattern}},
		{name: "a larger workload with new expectations hides no gain", head: `edit 'RUN p 64' 'RUN p 256'; edit 400u 200u; edit 'x | 1u' 'min(x, 1u)'; edit 'NE 0' 'EQ 1'`, expectedPatterns: []string{rerunPattern, `^improved`}},
		{name: "another binding leaves a rise to count", head: `edit 'binding = 0' 'binding = 1'; edit 'BINDING 0' 'BINDING 1'; edit 400u 600u`,
			expectedExitCode: 1, expectedPatterns: []string{`the rise in cycles may come from either`}},
		{name: "another workgroup size keeps its own dispatch", head: `edit 'size_x = 64' 'size_x = 128'; edit 'RUN p 64' 'RUN p 32'`, expectedPatterns: []string{`^changed`}},
	})
}

func TestInputsAreSetByName(t *testing.T) {
	const section = `configure '[[corpus.input]]' 'match = "*.comp"' `
	const hideCode = `edit 'params.mode == 7u' 'params.mode * params.mode == 49u'`
	runInputCases(t, "modes.comp", []gateCase{
		{name: "the table shows low coverage", base: hideCode, command: "shaderbench measure", expectedPatterns: []string{`^shaders/modes.comp: low coverage: only \d+% of the code ran$`}},
		{name: "explain names the uniform", base: hideCode + ";" + section + `'values = { count = 5 }'`, command: "shaderbench explain shaders/modes.comp",
			expectedPatterns: []string{`^inputs: 3072 invocations in 8x6x1 workgroups`, `^  params.count +uint32 +configured +5$`, `^  params.mode +uint32 +generated +64$`,
				`^  target +image +generated +1920x1080x1 R16G16B16A16_SFLOAT$`, `^  [\d.]+% +modes.comp:10 +params.mode$`}},
		{name: "a value lifts it", base: hideCode + ";" + section + `'values = { "params.mode" = 7 }' 'dispatch = [2, 3]'`,
			command: "shaderbench measure --format csv", expectedPatterns: []string{`^shaders/modes.comp,.*,ok,.*,100,.*/full/384=`}},
		{name: "an unknown name", base: section + `'values = { "params.cout" = 7 }'`, command: "shaderbench measure",
			expectedExitCode: 2, expectedPatterns: []string{`shaderbench.toml:7: unknown name "params.cout".*: params.count, params.mode$`}},
		{name: "an unknown name in a pull request", head: section + `'values = { "params.cout" = 7 }'`, expectedExitCode: 1, expectedPatterns: []string{`unknown name "params.cout"`}},
		{name: "a name that another shader has", base: `sed 's/count/total/' shaders/modes.comp > shaders/other.comp;` + section + `'values = { total = 7 }'`,
			command: "shaderbench measure shaders/modes.comp", expectedPatterns: []string{`^2 results: 2 ok`}},
		{name: "a value of the wrong type", base: section + `'values = { count = -1 }'`, command: "shaderbench measure",
			expectedExitCode: 2, expectedPatterns: []string{`shaderbench.toml:7: params.count has the type uint32, which cannot hold -1`}},
		{name: "a smaller value hides no slowdown", base: section + `'values = { count = 900 }'`,
			head:             `replace shaderbench.toml 900 100; edit 'i < params.count' 'i < 3u * params.count'`,
			expectedExitCode: 1, expectedPatterns: []string{`base's shader ran on the head's workload`}},
	})
}
