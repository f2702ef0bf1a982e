package mesabin

import (
	"bytes"
	"encoding/binary"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

var errListingMismatch = errors.New("the code in the driver's pipeline binary does not match its listing")

// brwInstructionPattern matches the mnemonic on a line of brw's listing, after any predicate, and the execution size
// if the line has one. Mesa 26.3 indents the lines.
var brwInstructionPattern = regexp.MustCompile(`^(?:\([^)]*\))? *([a-z][a-z0-9]*)(?:(?:[ .][^(]*)?\((\d+)|[ .])`)

// FindDumpedCode returns the file of ANV's dump that has an executable's size, or nil. The listing decides among several.
func FindDumpedCode(files [][]byte, codeBytes int, listing string) []byte {
	files = slices.DeleteFunc(slices.Clone(files), func(code []byte) bool { return len(code) != codeBytes })
	if i := slices.IndexFunc(files, func(code []byte) bool { return len(files) == 1 || matchesBRWListing(code, listing) }); i >= 0 {
		return files[i]
	}
	return nil
}

// matchesBRWListing reports whether code has the opcodes and execution sizes of listing, ignoring nop padding.
// The widths of a fragment shader can differ in nothing else.
func matchesBRWListing(code []byte, listing string) bool {
	var listed [][]string
	for line := range strings.Lines(listing) {
		// Mesa 26.1 describes a send's message on a line of its own.
		if match := brwInstructionPattern.FindStringSubmatch(line); match != nil && match[1] != isa.Nop.String() && !strings.Contains(line, " MsgDesc:") {
			listed = append(listed, match[1:])
		}
	}
	matchCount, decodedCount := 0, 0
	err := isa.WalkInstructions(code, func(_ int, in *isa.Inst) {
		if in.Op == isa.Nop {
			return
		}
		if decodedCount++; decodedCount <= len(listed) {
			if mnemonic, size := listed[decodedCount-1][0], listed[decodedCount-1][1]; mnemonic == in.Op.String() && (size == "" || size == strconv.Itoa(int(in.ExecSize))) {
				matchCount++
			}
		}
	})
	return err == nil && decodedCount == len(listed) && matchCount == decodedCount
}

// matchesACOListing reports whether code contains, in order, the words that listing shows after each line's last semicolon.
// The listing omits padding and repeated instructions.
func matchesACOListing(code []byte, listing string) bool {
	for line := range strings.Lines(listing) {
		fields := strings.Split(line, " ; ") // a warning of the disassembler may precede the words
		if len(fields) == 1 {
			continue
		}
		var encoding []byte
		for word := range strings.FieldsSeq(fields[len(fields)-1]) {
			if n, err := strconv.ParseUint(word, 16, 32); err == nil {
				encoding = binary.LittleEndian.AppendUint32(encoding, uint32(n))
			}
		}
		var found bool
		if _, code, found = bytes.Cut(code, encoding); !found {
			return false
		}
	}
	return true
}
