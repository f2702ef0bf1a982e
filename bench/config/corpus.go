package config

// Corpus says where shaders are and how their sources become SPIR-V. It is
// the [corpus] section of the configuration. Globs and directories are relative to
// the corpus's root, with forward slashes; ** crosses directories.
type Corpus struct {
	// Paths are the files, directories and globs measured when no path is given.
	Paths []string `toml:"paths"`
	// Exclude lists globs of files to skip.
	Exclude []string `toml:"exclude"`
	// Include lists the directories searched by #include.
	Include []string `toml:"include"`
	// TargetEnv is the environment that bare GLSL and HLSL are compiled for, such as vulkan1.3.
	TargetEnv    string        `toml:"target-env"`
	FrontEnds    []FrontEnd    `toml:"front-end"`
	Permutations []Permutation `toml:"permutation"`
	Inputs       []Input       `toml:"input,omitempty"`
}

// Permutation makes one shader of each combination of the listed values. When
// several match a file, it gets the combinations of each.
type Permutation struct {
	// Match is the glob of the files that it applies to.
	Match string `toml:"match"`
	// Defines gives the values of each macro. True defines it as 1; false leaves it undefined.
	Defines map[string][]any `toml:"defines"`
	// Specialize gives the values of each specialisation constant, by its id.
	Specialize map[string][]any `toml:"specialize"`
}
