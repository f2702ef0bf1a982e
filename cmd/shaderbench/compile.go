package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/compiler"
)

var emitFormats = []string{"asm", "bin", "ir"}

type compileFlags struct {
	request                           measure.Request
	emitFormat, afterPass, outputPath string
	// projectFiles are protected from being overwritten, like the shader's own files.
	projectFiles []string
}

func newCompileCommand(g *globalFlags) *cobra.Command {
	var f compileFlags
	cmd := &cobra.Command{
		Use:   "compile FILE[:NAME] --target TARGET",
		Short: "Compile a shader and print its assembly, machine code or IR",
		Long: "Compile takes any file that measure takes. If the file has several shaders,\n" +
			"FILE:NAME selects one by the name that measure prints.",
		Example: "  shaderbench compile blur.comp --target rdna2-w32\n  shaderbench compile blur.comp --target gen12-simd16 --after relax",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.afterPass != "" && !cmd.Flags().Changed("emit") {
				f.emitFormat = "ir"
			}
			if err := f.validate(); err != nil {
				return err
			}
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			file, name := splitShaderName(args[0])
			f.request.Paths, f.projectFiles = []string{file}, g.listProjectFiles(cfg)
			if len(f.request.Variants) == 0 {
				f.request.Variants = []string{bench.DefaultVariant}
			}
			plan, err := measure.NewPlan(cmd.Context(), cfg, f.request)
			if err != nil {
				return err
			}
			return f.compileShaders(cmd, plan, name)
		},
	}
	addCompilerFlags(cmd, &f.request)
	cmd.Flags().StringVar(&f.emitFormat, "emit", "asm", "output `FORMAT`: "+strings.Join(emitFormats, ", "))
	cmd.Flags().StringVar(&f.afterPass, "after", "", "print the code after `PASS`, or after all (default: the last IR pass)")
	cmd.Flags().StringVarP(&f.outputPath, "output", "o", "", "write to `FILE` instead of standard output")
	cobra.CheckErr(cmd.MarkFlagRequired("target"))
	registerCompletions(cmd, "emit", emitFormats)
	registerCompletions(cmd, "after", listAfterFlagValues(compiler.Targets...))
	return cmd
}

// listAfterFlagValues returns the values of --after that are valid for at least one of targets.
func listAfterFlagValues(targets ...compiler.Target) []string {
	var choices []string
	for _, target := range targets {
		for _, name := range target.PassNames() {
			if !slices.Contains(choices, name) {
				choices = append(choices, name)
			}
		}
	}
	return append(choices, bench.MatchAll)
}

func (f *compileFlags) validate() error {
	switch {
	case !slices.Contains(emitFormats, f.emitFormat):
		return fmt.Errorf("--emit: unknown format %q; expected one of %s", f.emitFormat, strings.Join(emitFormats, ", "))
	case f.afterPass != "" && f.emitFormat != "ir":
		return fmt.Errorf("--after requires --emit ir, not --emit %s", f.emitFormat)
	}
	return nil
}

// splitShaderName cuts an argument at the first colon that follows the path of a file.
func splitShaderName(argument string) (file, name string) {
	if _, err := os.Stat(argument); err != nil {
		for i, c := range argument {
			if c != ':' {
				continue
			}
			if info, err := os.Stat(argument[:i]); err == nil && !info.IsDir() {
				return argument[:i], argument[i+1:]
			}
		}
	}
	return argument, ""
}

func (f *compileFlags) compileShaders(cmd *cobra.Command, plan *measure.Plan, name string) error {
	if len(plan.Targets) != 1 || len(plan.Variants) != 1 {
		return fmt.Errorf("compile takes one target and one variant, not %d and %d", len(plan.Targets), len(plan.Variants))
	}
	if f.emitFormat == "ir" && plan.Request.Toolchain != bench.BuiltinToolchain {
		return fmt.Errorf("--emit ir requires --toolchain %s, not %s", bench.BuiltinToolchain, plan.Request.Toolchain)
	}
	if f.afterPass != "" {
		target, err := compiler.TargetNamed(plan.Targets[0].Name)
		if err != nil {
			return err
		}
		if choices := listAfterFlagValues(target); !slices.Contains(choices, f.afterPass) {
			return fmt.Errorf("--after: unknown pass %q for target %s; expected one of %s", f.afterPass, target.Name, strings.Join(choices, ", "))
		}
	}
	shaders, err := loadMatchingShaders(cmd.Context(), plan, name)
	if err != nil {
		return err
	}
	if f.emitFormat == "bin" && len(shaders) > 1 {
		return fmt.Errorf("--emit bin takes one shader, such as %s", shaders[0].Shader)
	}
	var out bytes.Buffer
	for _, shader := range shaders {
		if len(shaders) > 1 {
			fmt.Fprintf(&out, "// %s\n", format.SanitizeText(shader.String()))
		}
		if err := f.writeShader(cmd.Context(), &out, plan, shader); err != nil {
			status, reason := measure.ClassifyError(err)
			cmd.PrintErrf("shaderbench: %s: %s: %s\n", format.SanitizeText(shader.Shader), status, format.SanitizeText(reason))
			return errCheckFailed
		}
	}
	if f.outputPath != "" && f.outputPath != "-" {
		if err := checkOutputPath("--output", f.outputPath, append(listReadFiles(plan), f.projectFiles...)); err != nil {
			return err
		}
		return os.WriteFile(f.outputPath, out.Bytes(), 0o666)
	}
	_, err = out.WriteTo(cmd.OutOrStdout())
	return err
}

// selectNamedItems returns the items called FILE:name, such as one pipeline of an archive. If there are none, it returns
// all items, since name may be that of a shader inside one.
func selectNamedItems(items []corpus.Item, name string) []corpus.Item {
	if named := slices.DeleteFunc(slices.Clone(items), func(item corpus.Item) bool { return !strings.HasSuffix(item.Name, ":"+name) }); len(named) > 0 {
		return named
	}
	return items
}

func loadMatchingShaders(ctx context.Context, plan *measure.Plan, name string) ([]*corpus.Shader, error) {
	var matches []*corpus.Shader
	var names []string
	for _, item := range selectNamedItems(plan.Items, name) {
		unit, err := plan.Load(ctx, item)
		if err != nil {
			return nil, err
		}
		for _, shader := range unit.Shaders {
			if names = append(names, shader.Shader); name == "" || shader.Shader == item.Name+":"+name || strings.HasSuffix(item.Name, ":"+name) {
				matches = append(matches, shader)
			}
		}
	}
	if names == nil {
		return nil, corpus.ErrNoShaders
	}
	if matches == nil {
		return nil, newUnknownShaderError(name, names)
	}
	return matches, nil
}

func newUnknownShaderError(name string, names []string) error {
	return fmt.Errorf("no shader is named %q; expected one of %s", name, format.SanitizeText(strings.Join(names, ", ")))
}

func (f *compileFlags) writeShader(ctx context.Context, out *bytes.Buffer, plan *measure.Plan, shader *corpus.Shader) (err error) {
	if shader.Err != nil {
		return shader.Err
	}
	if f.emitFormat == "ir" {
		return f.writeIR(out, plan, shader)
	}
	c := plan.Toolchain.NewCompiler()
	defer func() { err = cmp.Or(err, c.Close()) }()
	binary, err := toolchain.CompileShader(ctx, c, shader, plan.Targets[0], plan.Variants[0])
	switch {
	case err != nil:
		return err
	case f.emitFormat == "bin":
		out.Write(binary.Code)
		return nil
	case binary.Listing != "":
		out.WriteString(binary.Listing)
		return nil
	}
	target, _ := compiler.FindAnyTarget(plan.Targets[0].Name) // Listing rejects an unknown target.
	listing, err := target.Listing(binary.Code)
	out.WriteString(listing)
	return err
}

func (f *compileFlags) writeIR(out *bytes.Buffer, plan *measure.Plan, shader *corpus.Shader) error {
	target, err := compiler.TargetNamed(plan.Targets[0].Name)
	if err != nil {
		return err
	}
	passNames, irPassCount := target.PassNames(), len(compiler.PassNames())
	var dumps []string
	_, err = new(compiler.Compiler).Compile(shader.BuildCompilerInput(), compiler.Options{
		Target: target, Passes: plan.Variants[0].Passes,
		Dump: func(pass string, code fmt.Stringer) {
			switch index := slices.Index(passNames, pass); {
			case f.afterPass == bench.MatchAll:
				// A back end that restarts replaces the dumps of its earlier run.
				dumps = append(dumps[:index], fmt.Sprintf("// after %s\n%s\n", pass, code))
			case f.afterPass == pass || f.afterPass == "" && index < irPassCount:
				dumps = append(dumps[:0], code.String())
			}
		},
	})
	if len(dumps) == 0 {
		return err
	}
	// The dumps are most useful when a later pass fails.
	out.WriteString(strings.Join(dumps, ""))
	if err != nil {
		fmt.Fprintf(out, "// a later pass failed: %s\n", format.SanitizeText(err.Error()))
	}
	return nil
}
