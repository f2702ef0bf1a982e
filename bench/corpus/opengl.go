package corpus

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

var (
	versionPattern = lazyregexp.New(`(?m)^(?:\x{FEFF})?[ \t]*#[ \t]*version[ \t]+(\d+).*$`)
	// obsoleteExtensionPattern matches the extensions that are core in GLSL 4.60 or absent from Vulkan.
	obsoleteExtensionPattern = lazyregexp.New(`(?m)^[ \t]*#[ \t]*extension[ \t]+GL_(?:ARB_(?:texture_rectangle|draw_\w*(?:buffers|instanced)|shader_texture_lod|uniform_buffer_object|` +
		`explicit_\w+|fragment_coord_conventions)|EXT_(?:gpu_shader4|texture_array|draw_buffers|shader_texture_lod|frag_depth|shadow_samplers)|OES_\w+)\b.*$`)
	modernExtensionPattern    = lazyregexp.New(`GL_ARB_(?:shader_storage_buffer_object|gpu_shader5|tessellation_shader)`)
	extensionDirectivePattern = lazyregexp.New(`(?m)^[ \t]*#[ \t]*extension\b.*$`)
	shadowMacroPattern        = lazyregexp.New(`#[ \t]*define[ \t]+(shadow\w+)`)
	identifierPattern         = lazyregexp.New(`[A-Za-z_]\w*`)
	legacyLookupPattern       = lazyregexp.New(`^(texture|shadow)(?:[123]D|Cube)(?:Rect|Array)?(Proj)?(Lod|Grad)?(Offset)?(?:ARB|EXT)?$`)
	legacyMatrixPattern       = lazyregexp.New(`^gl_(ModelView|Projection|ModelViewProjection|Texture)Matrix(Inverse)?(Transpose)?$`)
	sectionHeaderPattern      = lazyregexp.New(`(?m)^\[([a-zA-Z ]+)\][ \t]*$`)
	requiredVersionPattern    = lazyregexp.New(`GLSL(?: ES)? *>= *(\d)\.(\d\d)`)
)

// vulkanIdentifiers maps OpenGL's names to Vulkan's.
var vulkanIdentifiers = map[string]string{
	"attribute": "in", "sampler2DRect": "sampler2D", "sampler2DRectShadow": "sampler2DShadow", "samplerExternalOES": "sampler2D",
	"isampler2DRect": "isampler2D", "usampler2DRect": "usampler2D", "gl_FragDepthEXT": "gl_FragDepth",
	"gl_VertexID": "gl_VertexIndex", "gl_InstanceID": "gl_InstanceIndex", "gl_InstanceIDARB": "gl_InstanceIndex",
}

// reservedSinceVersion gives the GLSL version that reserved each identifier.
var reservedSinceVersion = map[string]int{
	"texture": 130, "flat": 130, "smooth": 130, "filter": 130, "common": 130, "active": 130, "round": 130, "inverse": 140,
	"sample": 400, "patch": 400, "precise": 400, "resource": 420, "buffer": 430, "sampler": 999,
}

// compatibilityDeclarations declares the compatibility profile's variables. "varying" becomes in or out, and % the new name.
var compatibilityDeclarations = map[string]string{
	"gl_FragColor": "layout(location = 0) out vec4 %;", "gl_FragData": "layout(location = 0) out vec4 %[8];",
	"gl_Vertex": "in vec4 %;", "gl_Normal": "in vec3 %;", "gl_Color": "in vec4 %;", "gl_SecondaryColor": "in vec4 %;", "gl_FogCoord": "in float %;",
	"gl_FrontColor": "out vec4 %;", "gl_BackColor": "out vec4 %;", "gl_FrontSecondaryColor": "out vec4 %;", "gl_BackSecondaryColor": "out vec4 %;",
	"gl_ClipVertex": "out vec4 %;", "gl_TexCoord": "varying vec4 %[8];", "gl_FogFragCoord": "varying float %;",
	"gl_NormalMatrix": "uniform mat3 %;", "gl_NormalScale": "uniform float %;", "gl_ClipPlane": "uniform vec4 %[8];",
	"gl_TextureEnvColor": "uniform vec4 %[8];",
	"gl_EyePlaneS":       planeArrayDeclaration, "gl_EyePlaneT": planeArrayDeclaration, "gl_EyePlaneR": planeArrayDeclaration, "gl_EyePlaneQ": planeArrayDeclaration,
	"gl_ObjectPlaneS": planeArrayDeclaration, "gl_ObjectPlaneT": planeArrayDeclaration, "gl_ObjectPlaneR": planeArrayDeclaration, "gl_ObjectPlaneQ": planeArrayDeclaration,
	"gl_DepthRange":    "uniform struct { float near, far, diff; } %;",
	"gl_Fog":           "uniform struct { vec4 color; float density, start, end, scale; } %;",
	"gl_LightModel":    "uniform struct { vec4 ambient; } %;",
	"gl_FrontMaterial": materialDeclaration, "gl_BackMaterial": materialDeclaration,
	"gl_FrontLightProduct": lightProductDeclaration, "gl_BackLightProduct": lightProductDeclaration,
	"gl_FrontLightModelProduct": modelProductDeclaration, "gl_BackLightModelProduct": modelProductDeclaration,
	"gl_Point": "uniform struct { float size, sizeMin, sizeMax, fadeThresholdSize, " +
		"distanceConstantAttenuation, distanceLinearAttenuation, distanceQuadraticAttenuation; } %;",
	"gl_LightSource": "uniform struct { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; " +
		"float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; } %[8];",
}

const (
	planeArrayDeclaration   = "uniform vec4 %[8];"
	materialDeclaration     = "uniform struct { vec4 emission, ambient, diffuse, specular; float shininess; } %;"
	lightProductDeclaration = "uniform struct { vec4 ambient, diffuse, specular; } %[8];"
	modelProductDeclaration = "uniform struct { vec4 sceneColor; } %;"
)

// openGLRewriter rewrites the identifiers of OpenGL GLSL so that glslang accepts it for Vulkan.
type openGLRewriter struct {
	version          int
	varyingQualifier string
	// usesFragData is set if the text contains gl_FragData, even in an inactive #if branch.
	usesFragData  bool
	declaredNames map[string]bool
	prologue      strings.Builder
}

// isLegacyGLSL reports whether a source has no #version, or one that Vulkan shaders rarely use.
func isLegacyGLSL(text string) bool {
	versionMatch := versionPattern.FindStringSubmatch(text)
	return versionMatch == nil || versionMatch[1] < "400" && versionMatch[1] != "310" && versionMatch[1] != "320"
}

// rectangleOverloads are the overloads without a mip level, which only rectangle samplers have.
const rectangleOverloads = `%vec4 texelFetch(%sampler2D s, ivec2 p) { return texelFetch(s, p, 0); }
ivec2 textureSize(%sampler2D s) { return textureSize(s, 0); }`

// rewriteForVulkan converts OpenGL GLSL and preserves line numbers. version applies if the text has no #version.
func rewriteForVulkan(text, stage string, version int) string {
	m := openGLRewriter{version: version, varyingQualifier: "in", usesFragData: strings.Contains(text, "gl_FragData"), declaredNames: map[string]bool{}}
	if stage == "vertex" {
		m.varyingQualifier = "out"
	}
	if versionMatch := versionPattern.FindStringSubmatch(text); versionMatch != nil {
		m.version, _ = strconv.Atoi(versionMatch[1])
	}
	if m.version == 310 || m.version == 320 || modernExtensionPattern.MatchString(text) {
		// These versions of OpenGL ES, and these extensions, have the later keywords.
		m.version = 450
	}
	text = obsoleteExtensionPattern.ReplaceAllString(versionPattern.ReplaceAllString(text, ""), "")
	for _, macro := range shadowMacroPattern.FindAllStringSubmatch(text, -1) {
		m.declaredNames[macro[1]] = true
	}
	text = identifierPattern.ReplaceAllStringFunc(text, m.rewriteIdentifier)
	// An #extension may not follow a declaration in older glslang, but may be repeated.
	enabled := strings.ReplaceAll(strings.Join(extensionDirectivePattern.FindAllString(text, -1), "\n"), "require", "enable")
	return "#version 460\n" + enabled + "\n" + m.prologue.String() + "#line 1\n" + text
}

func (m *openGLRewriter) rewriteIdentifier(name string) string {
	const prefix = "compat_"
	switch {
	case name == "varying":
		return m.varyingQualifier
	case vulkanIdentifiers[name] != "":
		if kind, ok := strings.CutSuffix(name, "sampler2DRect"); ok {
			m.addDeclaration(name, strings.ReplaceAll(rectangleOverloads, "%", kind))
		}
		return vulkanIdentifiers[name]
	case m.version < reservedSinceVersion[name]:
		return prefix + name
	case name == "gl_FragColor" && m.usesFragData:
		return m.rewriteIdentifier("gl_FragData") + "[0]"
	case name == "ftransform":
		m.addDeclaration(name, "vec4 %() { return "+m.rewriteIdentifier("gl_ModelViewProjectionMatrix")+" * "+m.rewriteIdentifier("gl_Vertex")+"; }")
	case compatibilityDeclarations[name] != "":
		m.addDeclaration(name, compatibilityDeclarations[name])
	case strings.HasPrefix(name, "gl_MultiTexCoord"):
		m.addDeclaration(name, "in vec4 %;")
	case strings.HasPrefix(name, "gl_TextureMatrix"):
		m.addDeclaration(name, "uniform mat4 %[8];")
	case legacyMatrixPattern.MatchString(name):
		m.addDeclaration(name, "uniform mat4 %;")
	default:
		parts := legacyLookupPattern.FindStringSubmatch(name)
		if parts == nil {
			return name
		}
		lookup := "texture" + strings.Join(parts[2:], "")
		if parts[1] == "texture" {
			return lookup
		}
		arguments := "s, p" + map[string]string{"Lod": ", l", "Grad": ", x, y"}[parts[3]] + map[string]string{"Offset": ", o"}[parts[4]]
		m.addDeclaration(name, fmt.Sprintf("#define %%(%s) vec4(%s(%[1]s))", arguments, lookup))
	}
	return prefix + name
}

func (m *openGLRewriter) addDeclaration(name, declaration string) {
	if !m.declaredNames[name] {
		m.declaredNames[name] = true
		m.prologue.WriteString(strings.NewReplacer("varying", m.varyingQualifier, "%", "compat_"+name).Replace(declaration) + "\n")
	}
}

// shaderTestSection is one stage of a .shader_test file.
type shaderTestSection struct {
	stage, text string
	// isAssembly marks an ARB program.
	isAssembly bool
}

// parseShaderTest returns the stages of a file in Piglit's and shader-db's format, each ready for glslang.
// Each stage keeps its line numbers, and multiple sections of one stage are concatenated.
func parseShaderTest(text string) []shaderTestSection {
	version := 110
	if m := requiredVersionPattern.FindStringSubmatch(text); m != nil {
		version, _ = strconv.Atoi(m[1] + m[2])
	}
	var sections []shaderTestSection
	index := map[string]int{}
	headers := sectionHeaderPattern.FindAllStringSubmatchIndex(text, -1)
	line, counted := 1, 0
	for i, header := range headers {
		end := len(text)
		if i+1 < len(headers) {
			end = headers[i+1][0]
		}
		line, counted = line+strings.Count(text[counted:header[0]], "\n"), header[0]
		words := strings.Fields(strings.ToLower(text[header[2]:header[3]]))
		if len(words) < 2 || words[len(words)-1] != "shader" && words[len(words)-1] != "program" {
			continue
		}
		stage := strings.Join(words[:len(words)-1], "-")
		if index[stage] == 0 {
			sections = append(sections, shaderTestSection{stage: stage, isAssembly: words[len(words)-1] == "program"})
		}
		index[stage] = cmp.Or(index[stage], len(sections))
		sections[index[stage]-1].text += fmt.Sprintf("#line %d\n%s", line, text[header[1]:end])
	}
	for i, s := range sections {
		sections[i].text = rewriteForVulkan(s.text, s.stage, version)
	}
	return sections
}
