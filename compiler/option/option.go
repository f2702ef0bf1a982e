// Package option holds the options of the compiler's passes. A new option needs a field in Set and a row in Passes.
package option

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Set holds a value for every pass option. It is comparable. Start from Default.
type Set struct {
	SkipBranches SkipBranches
	// SkipThreshold is the minimum instruction count of a region that SkipCounted branches over.
	SkipThreshold   int
	MaskOpt         bool
	EarlyExit       EarlyExit
	LoopExit        LoopExit
	BoolPhi         BoolPhi
	WQM             WQM
	SetInactive     SetInactive
	DPPFold         bool
	Atomics         Atomics
	Flatten         bool
	PredicatedBreak PredicatedBreak
	Unroll          bool
	Schedule        bool
}

// The types of the options that are not boolean. Passes describes their values.
type (
	SkipBranches    uint8
	EarlyExit       uint8
	LoopExit        uint8
	BoolPhi         uint8
	WQM             uint8
	SetInactive     uint8
	Atomics         uint8
	PredicatedBreak uint8
)

// The values of each pass, in the order of their names in Passes.
const (
	SkipAlways, SkipRequired, SkipCounted, SkipByCost  SkipBranches    = 0, 1, 2, 3
	EarlyExitOff, EarlyExitTopLevel, EarlyExitAnyDepth EarlyExit       = 0, 1, 2
	LoopExitPerBreak, LoopExitLatch                    LoopExit        = 0, 1
	BoolPhiFolded, BoolPhiPlain, BoolPhiVector         BoolPhi         = 0, 1, 2
	WQMOnce, WQMPrecise                                WQM             = 0, 1
	SetInactiveInvert, SetInactiveSelect               SetInactive     = 0, 1
	AtomicsOff, AtomicsLoop, AtomicsScan               Atomics         = 0, 1, 2
	BreakOff, BreakJump, BreakWhile                    PredicatedBreak = 0, 1, 2
)

// Machines that a pass can affect.
const (
	RDNA2 = "rdna2"
	Gen12 = "gen12"
	Both  = "both"
)

// Pass describes one pass option.
type Pass struct {
	Name     string
	Machine  string
	Values   []string
	Default  string
	Meaning  string
	setValue func(s *Set, index int)
}

// Affects reports whether the pass can change a machine's code.
func (p *Pass) Affects(machine string) bool { return p.Machine == Both || p.Machine == machine }

// Variant names the variant that differs from the default in this pass's value.
func (p *Pass) Variant(value string) string { return p.Name + "-" + value }

var booleanValues = []string{"off", "on"}

const skipBranchesName = "skip-branches"

// Passes lists every pass option.
var Passes = []Pass{
	{skipBranchesName, RDNA2, []string{"always", "required", "12", "cost"}, "cost",
		"branch over a region when no lane is active: always, only where required, from a given instruction count, or by cost",
		func(s *Set, i int) { s.SkipBranches, s.SkipThreshold = SkipBranches(i), 0 }},
	{"mask-opt", RDNA2, booleanValues, "on", "merge adjacent joins, save the full exec mask, use v_cmpx and omit the final restore",
		func(s *Set, i int) { s.MaskOpt = i == 1 }},
	{"early-exit", Both, []string{"off", "top-level", "any-depth"}, "any-depth", "end a wave as soon as all its lanes are discarded",
		func(s *Set, i int) { s.EarlyExit = EarlyExit(i) }},
	{"loop-exit", RDNA2, []string{"per-break", "latch"}, "per-break", "update the mask at each break, or once at the latch from a boolean phi",
		func(s *Set, i int) { s.LoopExit = LoopExit(i) }},
	{"bool-phi", RDNA2, []string{"folded", "plain", "vector"}, "folded", "merge lane masks with or without folding, or keep them in vector registers",
		func(s *Set, i int) { s.BoolPhi = BoolPhi(i) }},
	{"wqm", RDNA2, []string{"once", "precise"}, "once", "leave whole-quad mode once, or switch modes wherever required",
		func(s *Set, i int) { s.WQM = WQM(i) }},
	{"set-inactive", RDNA2, []string{"invert", "select"}, "select", "set inactive lanes by inverting the mask or with one select",
		func(s *Set, i int) { s.SetInactive = SetInactive(i) }},
	{"dpp-fold", RDNA2, booleanValues, "on", "fold a DPP move into the instruction that uses it",
		func(s *Set, i int) { s.DPPFold = i == 1 }},
	{"atomics", Both, []string{"off", "loop", "scan"}, "scan", "combine a wave's atomics on one address, by a loop over lanes or a scan",
		func(s *Set, i int) { s.Atomics = Atomics(i) }},
	{"flatten", Both, booleanValues, "on", "turn small ifs into selects",
		func(s *Set, i int) { s.Flatten = i == 1 }},
	{"predicated-break", Gen12, []string{"off", "jump", "while"}, "while", "predicate a BREAK or CONT that is alone in an if, and then fold a final BREAK into the WHILE",
		func(s *Set, i int) { s.PredicatedBreak = PredicatedBreak(i) }},
	{"unroll", Both, booleanValues, "on", "unroll loops with a known trip count where profitable",
		func(s *Set, i int) { s.Unroll = i == 1 }},
	{"schedule", Both, booleanValues, "on", "reorder instructions to hide latency",
		func(s *Set, i int) { s.Schedule = i == 1 }},
}

// Default returns the default options, which give the fewest cycles on the built-in corpus.
func Default() Set {
	var s Set
	for _, p := range Passes {
		if err := s.Set(p.Name, p.Default); err != nil {
			panic(err)
		}
	}
	return s
}

// Set sets an option. pass and value are case-insensitive. The error lists the valid names.
func (s *Set) Set(pass, value string) error {
	pass, value = strings.ToLower(strings.TrimSpace(pass)), strings.ToLower(strings.TrimSpace(value))
	at := slices.IndexFunc(Passes, func(p Pass) bool { return p.Name == pass })
	if at < 0 {
		names := make([]string, len(Passes))
		for i, p := range Passes {
			names[i] = p.Name
		}
		return fmt.Errorf("unknown pass %q; the passes are %s", pass, strings.Join(names, ", "))
	}
	p := &Passes[at]
	if n, err := strconv.ParseUint(value, 10, 31); err == nil && pass == skipBranchesName {
		s.SkipBranches, s.SkipThreshold = SkipCounted, int(n)
		return nil
	}
	index := slices.Index(p.Values, value)
	if index < 0 {
		return fmt.Errorf("unknown value %q for %s; the values are %s", value, pass, strings.Join(p.Values, ", "))
	}
	p.setValue(s, index)
	return nil
}

// Assign applies text of the form PASS=VALUE.
func (s *Set) Assign(text string) error {
	pass, value, ok := strings.Cut(text, "=")
	if !ok {
		return fmt.Errorf("%q is not of the form PASS=VALUE", text)
	}
	return s.Set(pass, value)
}

// Variant is a named Set.
type Variant struct {
	Name string
	Set  Set
	// Machine is the architecture whose code can differ from that of the default variant.
	Machine string
}

// Variants returns "default", then for each other value of each pass a variant named PASS-VALUE.
func Variants() []Variant {
	variants := []Variant{{"default", Default(), Both}}
	for _, p := range Passes {
		for _, value := range p.Values {
			if s := variants[0].Set; value != p.Default && s.Set(p.Name, value) == nil {
				variants = append(variants, Variant{p.Variant(value), s, p.Machine})
			}
		}
	}
	return variants
}
