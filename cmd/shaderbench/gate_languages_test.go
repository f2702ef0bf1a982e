package main

import "testing"

func TestGateChecksOtherSourceLanguages(t *testing.T) {
	const addHLSL = `mkdir lib; echo 'static const int taps = 4;' > lib/q.hlsli; rm shaders/*.comp
cat > shaders/a.hlsl <<END
#include "q.hlsli"
RWStructuredBuffer<float> o : register(u0);
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { for (int n = 0; n < taps; n++) o[i] = sin(o[i]); }
END
`
	const usePreset = addHLSL + `configure '[[corpus.front-end]]' 'match = "*.hlsl"' 'flags = ["-Ilib"]'`
	const glslang = `glslang -V -D -e main -S comp`
	const addVertexShader = `echo 'float4 VS() : SV_Position { return 0; }' >> shaders/a.hlsl`
	const addKernel = `echo '[numthreads(8, 1, 1)] void Clear(uint i : SV_DispatchThreadID) { o[i] = 0; }' >> shaders/a.hlsl`
	const addUnmatchedSections = usePreset + ` '[[corpus.front-end]]' 'match = "*.hsl"' '[[corpus.input]]' 'match = "a.hlsl"' '[[corpus.input]]' 'match = "b.hlsl"'`
	runGateCases(t, []gateCase{
		{name: "main is edited and gains a second kernel", base: usePreset, head: "set_taps 1 lib/q.hlsli; " + addKernel,
			expectedPatterns: []string{`: 1 helped, 1 gained, 1 renamed$`}},
		{name: "CSMain is edited and gains a second kernel", base: usePreset + "; replace shaders/a.hlsl main CSMain", head: "set_taps 1 lib/q.hlsli; " + addKernel,
			expectedPatterns: []string{`: 1 helped, 1 gained, 1 renamed$`}},
		{name: "a glob has another stage than the attribute", base: usePreset + ` 'stage = "fragment"'`, command: "shaderbench measure --format csv",
			expectedPatterns: []string{`^shaders/a.hlsl,compute,.*,ok,`}},
		{name: "sections match no shader", base: addUnmatchedSections, command: "shaderbench measure --static 2>&1 | tee ../output; grep -c warning ../output",
			expectedPatterns: []string{`^warning: .*shaderbench.toml:9: match = "\*.hsl" in ..corpus.front-end.. selects no shader$`, `shaderbench.toml:13: match = "b.hlsl" in ..corpus.input`, `^2$`}},
		{name: "paths select part of the corpus", base: addUnmatchedSections, command: "shaderbench measure --static shaders/a.hlsl 2>&1 | grep -c warning || true",
			expectedPatterns: []string{`^0$`}},
		{name: "a command has its own include directory", head: "set_taps 40 lib/q.hlsli", expectedExitCode: 1, expectedPatterns: []string{`^regressed: 1 hurt$`},
			base: addHLSL + `configure '[[corpus.front-end]]' 'match = "*.hlsl"' 'command = ["sh", "-c", "` + glslang + ` -Ilib -o $0 $1", "{output}", "{input}"]'`},
		{name: "HLSL stops compiling", base: usePreset, head: "set_taps oops lib/q.hlsli",
			expectedExitCode: 1, expectedPatterns: []string{`^regressed: 1 broke$`, `q.hlsli:1: `}},
		{name: "a file gains an entry point and gets faster", base: usePreset, head: "set_taps 1 lib/q.hlsli; " + addVertexShader,
			expectedPatterns: []string{`: 1 helped, 1 gained, 1 renamed$`}},
		{name: "a file that cannot be measured is edited", base: "echo 1 | tee shaders/a.metal > shaders/b.metal", head: "echo 2 > shaders/a.metal",
			expectedPatterns: []string{`^changed: 1 not compared$`, `2 .metal files not measured`}},
	})
}
