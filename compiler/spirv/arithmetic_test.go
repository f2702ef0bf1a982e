package spirv

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// The inputs are specialisation constants, so glslang does not fold the expressions and the reader does.
func compileExpressionShader(t *testing.T, inputType, outputType string, expressions []string) []byte {
	t.Helper()
	var body strings.Builder
	for i, e := range expressions {
		fmt.Fprintf(&body, "o[%d] = %s(%s);\n", i, outputType, e)
	}
	return compileGLSL(t, "comp", fmt.Sprintf(`
		#extension GL_EXT_shader_explicit_arithmetic_types : enable
		#extension GL_EXT_integer_dot_product : enable
		layout(constant_id = 0) const %[1]s X = %[1]s(0);
		layout(constant_id = 1) const %[1]s Y = %[1]s(0);
		layout(binding = 0) buffer B { %[2]s o[]; };
		void main() { %[1]s x = X, y = Y, whole; int e; uint high, low; %[3]s }`, inputType, outputType, body.String()))
}

func TestFloatFunctionsFoldWithinTolerance(t *testing.T) {
	type unary = func(float64) float64
	of := func(f unary) func(x, _ float64) float64 { return func(x, _ float64) float64 { return f(x) } }
	tests := map[string]func(x, y float64) float64{
		"tan(x)": of(math.Tan), "asin(x)": of(math.Asin), "acos(x)": of(math.Acos), "sinh(x)": of(math.Sinh), "cosh(x)": of(math.Cosh),
		"asinh(x)": of(math.Asinh), "atanh(x)": of(math.Atanh), "exp(x)": of(math.Exp), "atan(x, y)": math.Atan2,
		"atan(y)":                               func(_, y float64) float64 { return math.Atan(y) },
		"tanh(y * 40)":                          func(_, y float64) float64 { return math.Tanh(y * 40) },
		"acosh(1 + abs(y))":                     func(_, y float64) float64 { return math.Acosh(1 + math.Abs(y)) },
		"log(abs(y))":                           func(_, y float64) float64 { return math.Log(math.Abs(y)) },
		"pow(abs(x), y)":                        func(x, y float64) float64 { return math.Pow(math.Abs(x), y) },
		"mod(y, x)":                             func(x, y float64) float64 { return y - x*math.Floor(y/x) },
		"sign(x)":                               func(x, _ float64) float64 { return math.Copysign(1, x) },
		"step(x, y)":                            func(x, y float64) float64 { return max(0, math.Copysign(1, y-x)) },
		"mix(x, y, 0.25)":                       func(x, y float64) float64 { return 0.75*x + 0.25*y },
		"smoothstep(-1, 1, x)":                  func(x, _ float64) float64 { u := (x + 1) / 2; return u * u * (3 - 2*u) },
		"degrees(x)":                            func(x, _ float64) float64 { return x * 180 / math.Pi },
		"modf(y, whole) - whole":                func(_, y float64) float64 { return y - 2*math.Trunc(y) },
		"frexp(y, e) + e":                       func(_, y float64) float64 { m, e := math.Frexp(y); return m + float64(e) },
		"distance(vec2(x), vec2(y))":            func(x, y float64) float64 { return math.Hypot(x-y, x-y) },
		"normalize(vec2(x, y)).y":               func(x, y float64) float64 { return y / math.Hypot(x, y) },
		"cross(vec3(x, y, 1), vec3(2, 3, 5)).y": func(x, _ float64) float64 { return 2 - 5*x },
		"reflect(vec2(x, y), vec2(0, 1)).y":     func(_, y float64) float64 { return -y },
		"refract(vec2(x, -sqrt(1 - x * x)), vec2(0, 1), 0.5).y":                    func(x, _ float64) float64 { return -math.Sqrt(1 - x*x/4) },
		"(mat2x3(x, 1, 2, y, 3, 4) * vec2(5, 7)).x":                                func(x, y float64) float64 { return 5*x + 7*y },
		"(vec3(5, 7, 9) * mat2x3(x, 1, 2, y, 3, 4)).y":                             func(_, y float64) float64 { return 5*y + 57 },
		"transpose(mat2x3(x, 1, 2, y, 3, 4))[0][1]":                                func(_, y float64) float64 { return y },
		"outerProduct(vec3(x, y, 1), vec2(2, 3))[1][1]":                            func(_, y float64) float64 { return 3 * y },
		"determinant(mat3(x, 1, 2, 3, y, 4, 5, 6, 7))":                             func(x, y float64) float64 { return x*(7*y-24) - 1 + 2*(18-5*y) },
		"inverse(mat2(x, 1, 9, y))[1][0]":                                          func(x, y float64) float64 { return -9 / (x*y - 9) },
		"(inverse(mat4(x,1,2,0, 3,y,0,1, 0,2,9,1, 1,0,3,8)) * vec4(3, y, 0, 1)).y": func(_, _ float64) float64 { return 1 },
		"unpackSnorm2x16(packSnorm2x16(vec2(y, x))).y":                             func(x, _ float64) float64 { return math.Round(x*32767) / 32767 },
		"unpackUnorm4x8(packUnorm4x8(vec4(0, 0, abs(x), 1))).z":                    func(x, _ float64) float64 { return math.Round(math.Abs(x)*255) / 255 },
	}
	var expressions []string
	for e := range tests {
		expressions = append(expressions, e)
	}
	module := compileExpressionShader(t, "float", "float", expressions)
	for _, x := range []float32{-0.97, -0.52, -0.11, 0.013, 0.31, 0.49, 0.77, 0.999} {
		for _, y := range []float32{-5.3, -0.4, 0.07, 1.9} {
			got := collectStoredConstants(t, readAndVerify(t, module, map[uint32]uint64{0: uint64(math.Float32bits(x)), 1: uint64(math.Float32bits(y))}))
			for i, e := range expressions {
				// Vulkan allows the arc tangent 4096 ULP.
				value, expected := float64(math.Float32frombits(uint32(got[i]))), tests[e](float64(x), float64(y))
				if !(math.Abs(value-expected) <= 0x1p-12*math.Abs(expected)+1e-6) {
					t.Errorf("%s with x=%g, y=%g is %g, expected %g", e, x, y, value, expected)
				}
			}
		}
	}
}

func TestIntegerFunctionsFoldExactly(t *testing.T) {
	const x, y = -0x12345679, 7 // x is 0xedcba987
	tests := []struct {
		expression string
		expected   uint32
	}{
		{"x % y", 1}, {"x % 8", 7}, {"y % -4", 0xffffffff}, {"sign(x)", 0xffffffff}, {"findMSB(x)", 28},
		{"bitfieldExtract(x, 8, y + 1)", 0xffffffa9}, {"bitfieldExtract(uint(x), 0, y + 25)", 0xedcba987},
		{"bitfieldInsert(x, y, 4, 8)", 0xedcba077}, {"bitfieldInsert(x, y, 0, y + 25)", 7}, {"bitfieldInsert(x, y, 4, y - 7)", 0xedcba987},
		{"uaddCarry(uint(x), uint(x), high) * 0 + high", 1}, {"usubBorrow(uint(y), uint(x), high) * 0 + high", 1},
		{"(umulExtended(uint(x), 16u, high, low), high)", 0xe}, {"unpack8(uint(x)).z", 0xcb}, {"pack64(uvec2(y, x)) >> 36", 0x0edcba98},
		{"dotPacked4x8EXT(x, int(0x01010101))", 0xfffffee8}, {"dotPacked4x8AccSatEXT(uint(x), 1u, 0xfffffff0u)", 0xffffffff},
		{"dotPacked4x8AccSatEXT(x, 1, int(0x80000010))", 0x80000000}, {"ivec3(1, x, 3)[y - 6]", 0xedcba987},
	}
	var expressions []string
	for _, test := range tests {
		expressions = append(expressions, test.expression)
	}
	got := collectStoredConstants(t, readAndVerify(t, compileExpressionShader(t, "int", "uint", expressions), map[uint32]uint64{0: x & 0xffffffff, 1: y}))
	for i, test := range tests {
		if uint32(got[i]) != test.expected {
			t.Errorf("%s is %#x, expected %#x", test.expression, got[i], test.expected)
		}
	}
}
