package track

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// allowedVariables are the names, in upper case, of the variables that builds and toolchains need.
var allowedVariables = strings.Fields(`
	PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_* TMPDIR TMP TEMP CI NO_COLOR SOURCE_DATE_EPOCH
	XDG_*_HOME XDG_*_DIRS XDG_RUNTIME_DIR DISPLAY WAYLAND_DISPLAY SHADERBENCH_CACHE SHADERBENCH_RESULT_CACHE
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE
	GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM GIT_EXEC_PATH GIT_SSL_CAINFO GIT_ALLOW_PROTOCOL

	CC CXX CPP AR AS LD NM RANLIB STRIP CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH
	LIBRARY_PATH LD_LIBRARY_PATH LD_PRELOAD DYLD_*_PATH PKG_CONFIG PKG_CONFIG_* MAKEFLAGS CMAKE_* LLVM_CONFIG LIBCLANG_PATH
	CCACHE_DIR CCACHE_BASEDIR CCACHE_MAXSIZE SCCACHE_DIR SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET
	NIX_*FLAGS* NIX_CC NIX_PATH NIX_SSL_CERT_FILE CONDA_PREFIX VIRTUAL_ENV PYTHONPATH PYTHONHOME JAVA_HOME VCPKG_ROOT
	GOROOT GOPATH GOBIN GOCACHE GOMODCACHE GOTMPDIR GOENV GOFLAGS GOPROXY GOPRIVATE GONOPROXY GOSUMDB GONOSUMDB GOINSECURE
	GOTOOLCHAIN GOWORK GOEXPERIMENT GOAMD64 GOMAXPROCS GOMEMLIMIT GOGC GOCOVERDIR CGO_*
	CARGO_HOME CARGO_TARGET_DIR CARGO_BUILD_JOBS RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS RUSTC_WRAPPER

	VULKAN_SDK VK_* MESA_* LIBGL_* EGL_* __EGL_* GALLIUM_* GBM_* DRI_PRIME NIR_* RADV_* ACO_* AMD_DEBUG AMDGPU_* RADEON_* ANV_* INTEL_* ROCM_PATH

	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT OS USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA
	PROGRAMFILES* PROGRAMW6432 COMMONPROGRAMFILES* PROCESSOR_* NUMBER_OF_PROCESSORS
	INCLUDE LIB LIBPATH VSINSTALLDIR VCINSTALLDIR VCTOOLS* VSCMD_* WINDOWSSDK* UCRTVERSION UNIVERSALCRTSDKDIR`)

// matchesVariableName reports whether one of patterns, in which * matches any text, matches name.
func matchesVariableName(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		isMatch, _ := path.Match(pattern, name) // an invalid pattern matches nothing
		return isMatch
	})
}

// buildEnvironment returns the commands' environment: the allowed variables that hold no secret, pass-env and env.
func buildEnvironment(cfg *config.Config) []string {
	var env []string
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		isAllowed := matchesVariableName(allowedVariables, strings.ToUpper(name)) && !secretNamePattern.MatchString(name) &&
			name != cfg.Webhook.URLEnv && !urlCredentialsPattern.MatchString(value)
		if name == filecache.DirVariable { // the commands run in another directory
			variable = name + "=" + filecache.FindRootDir()
		}
		if isAllowed || matchesVariableName(cfg.Track.PassEnv, name) && name != TokenVariable && !gitSettingVariablePattern.MatchString(name) {
			env = append(env, variable)
		}
	}
	env = append(env, listGitSettingVariables(cfg.Track.PassEnv)...)
	for _, name := range slices.Sorted(maps.Keys(cfg.Track.Env)) {
		env = append(env, name+"="+cfg.Track.Env[name])
	}
	return env
}

var (
	gitSettingVariablePattern = lazyregexp.New(`^GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+)$`)
	secretGitKeyPattern       = lazyregexp.New(`(?i)credential|extraheader|cookie|token|secret|pass`)
)

// listGitSettingVariables returns git's settings in the environment, renumbered without those that hold credentials.
// Git refuses to run if one of the variables that GIT_CONFIG_COUNT counts is missing.
func listGitSettingVariables(passEnv []string) (env []string) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // an invalid count passes nothing
	for i := range min(count, len(os.Environ())) {
		valueName := fmt.Sprint("GIT_CONFIG_VALUE_", i)
		key, value := os.Getenv(fmt.Sprint("GIT_CONFIG_KEY_", i)), os.Getenv(valueName)
		isSecret := secretGitKeyPattern.MatchString(key) || urlCredentialsPattern.MatchString(key+" "+value)
		if key != "" && (!isSecret || matchesVariableName(passEnv, valueName)) {
			env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", len(env)/2, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", len(env)/2, value))
		}
	}
	if env != nil {
		env = append(env, fmt.Sprint("GIT_CONFIG_COUNT=", len(env)/2))
	}
	return env
}
