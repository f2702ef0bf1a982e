package mir

import (
	"errors"
	"fmt"
)

// ErrInternal marks a bug in the compiler, as opposed to a problem with the shader.
var ErrInternal = errors.New("internal compiler error")

// Pass is one row of a back end's pass table. S is the state that the passes share.
type Pass[S any] struct {
	Name string
	Run  func(S) error
	// Format and Verify print and check the code in the form that Run leaves.
	Format func(S) string
	Verify func(S) error
}

// DumpFunc receives the code after a pass. The code is formatted on demand, and is valid only during the call.
type DumpFunc func(pass string, code fmt.Stringer)

type lazyText func() string

func (text lazyText) String() string { return text() }

// RunPasses runs passes in order. After each one it calls dump, if that is not nil, and then verifies the code if verify is set.
func RunPasses[S any](state S, passes []Pass[S], verify bool, dump DumpFunc) error {
	for i := range passes {
		pass := &passes[i]
		if err := pass.Run(state); err != nil {
			return err
		}
		if dump != nil {
			dump(pass.Name, lazyText(func() string { return pass.Format(state) }))
		}
		if verify {
			if err := pass.Verify(state); err != nil {
				return WrapVerifierError(pass.Name, err)
			}
		}
	}
	return nil
}

// WrapVerifierError reports invalid code after a pass as an ErrInternal.
func WrapVerifierError(pass string, err error) error {
	return fmt.Errorf("%w after pass %s: %w", ErrInternal, pass, err)
}

// ListPassNames returns the names of passes, in order.
func ListPassNames[S any](passes []Pass[S]) []string {
	names := make([]string, len(passes))
	for i := range passes {
		names[i] = passes[i].Name
	}
	return names
}

// allocatorPasses take a Func from SSA values to physical registers.
var allocatorPasses = []Pass[*Allocator]{
	{"dead-code", (*Allocator).eliminateDeadCode, (*Allocator).formatSSA, (*Allocator).verifyInput},
	{"pre-spill", (*Allocator).preSpill, (*Allocator).formatSSA, (*Allocator).verifySSA},
	{"pressure-schedule", (*Allocator).scheduleForPressure, (*Allocator).formatSSA, (*Allocator).verifySSA},
	{"schedule", (*Allocator).scheduleForLatency, (*Allocator).formatSSA, (*Allocator).verifySSA},
	{"spill", (*Allocator).spillRegisters, (*Allocator).formatSSA, (*Allocator).verifySSA},
	{"allocate", (*Allocator).assignRegisters, (*Allocator).formatAssigned, (*Allocator).verifyAssigned},
	{"lower-copies", (*Allocator).lowerCopies, (*Allocator).formatLowered, (*Allocator).verifyOutput},
}

// NewPassTable returns a back end's pass table: instruction selection, the passes of its allocator, then latePasses.
// selectInstructions must give its output to Allocator.Reset.
func NewPassTable[S any](selectInstructions func(S) error, allocator func(S) *Allocator, latePasses ...Pass[S]) []Pass[S] {
	passes := []Pass[S]{{
		Name:   "select",
		Run:    selectInstructions,
		Format: func(state S) string { return allocator(state).formatSSA() },
		Verify: func(state S) error { return allocator(state).verifySelected() },
	}}
	for _, pass := range allocatorPasses {
		passes = append(passes, Pass[S]{
			Name:   pass.Name,
			Run:    func(state S) error { return pass.Run(allocator(state)) },
			Format: func(state S) string { return pass.Format(allocator(state)) },
			Verify: func(state S) error { return pass.Verify(allocator(state)) },
		})
	}
	return append(passes, latePasses...)
}
