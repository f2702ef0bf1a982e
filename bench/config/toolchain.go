package config

// Toolchain is one [toolchain.NAME] section of the configuration.
type Toolchain struct {
	// Kind selects the implementation. It defaults to the section's name.
	Kind string `toml:"kind"`
	// Wrapper is a command put in front of the toolchain's programs.
	Wrapper []string `toml:"wrapper"`
	// Env holds environment variables for those programs.
	Env map[string]string `toml:"env"`
	// Extras gives each variant's additions: flags for LLVM, and NAME=VALUE pairs of the environment for a driver.
	Extras map[string][]string `toml:"variants"`

	// Driver is the JSON file that names a Vulkan driver, and Family the GPU that it pretends to have.
	Driver string `toml:"driver"`
	Family string `toml:"family"`

	// Bin is the directory of LLVM's programs, if they are not on the PATH, and Flags go to every compilation.
	Bin   string   `toml:"bin"`
	Flags []string `toml:"flags"`
}
