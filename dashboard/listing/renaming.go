package listing

import (
	"cmp"
	"hash/maphash"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// scanNumberedNames calls visit with the extent of each register, label and SWSB annotation in an instruction,
// such as v3, s[4:5], r12.0, L2 or $3.
func scanNumberedNames(text string, visit func(start, end int)) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '$', '@':
		case 's', 'v', 'r', 'f', 'g', 'L':
			if i > 0 && text[i-1] != ' ' && strings.IndexByte("\t,[({|-~&)", text[i-1]) < 0 {
				continue
			}
		default:
			continue
		}
		end := i + 1
		if end < len(text) && text[end] == '[' {
			end += strings.IndexByte(text[end:], ']') + 1
		}
		for end < len(text) && (text[end] >= '0' && text[end] <= '9' || text[end] == '.' && end > i+1) {
			end++
		}
		if end > i+1 {
			visit(i, end)
			i = end - 1
		}
	}
}

// hashInstructionShape hashes an instruction without its padding and the numbers of its registers, labels and SWSB annotations.
func hashInstructionShape(in *Instruction) uint64 {
	var buffer [128]byte
	shape, next := buffer[:0], 0
	copyUpTo := func(end int) {
		for i := next; i < end; i++ {
			if in.Text[i] != ' ' || i == 0 || in.Text[i-1] != ' ' {
				shape = append(shape, in.Text[i])
			}
		}
	}
	scanNumberedNames(in.Text, func(start, end int) {
		copyUpTo(start + 1)
		next = end
	})
	copyUpTo(len(in.Text))
	return maphash.Bytes(hashSeed, shape)
}

// register identifies one register by its file's letter and its number.
type register struct {
	file   byte
	number int
}

// operand is a register, or a tuple that starts at it.
type operand struct {
	register
	length int
}

// appendOperands appends an instruction's data registers, in order.
func appendOperands(operands []operand, text string) []operand {
	scanNumberedNames(text, func(start, end int) {
		if strings.IndexByte("svrg", text[start]) < 0 {
			return
		}
		digits := strings.Trim(text[start+1:end], "[]")
		first, last, isTuple := strings.Cut(digits, ":")
		first, subregister, _ := strings.Cut(first, ".")
		o := operand{register{text[start], parseNumber(first)}, 1}
		if isTuple {
			o.length = parseNumber(last) - o.number + 1
		} else if subregister != "" {
			o.number = o.number<<8 | parseNumber(subregister)
		}
		operands = append(operands, o)
	})
	return operands
}

// parseNumber returns 0 for text that is not a small decimal number.
func parseNumber(text string) int {
	n, _ := strconv.ParseUint(text, 10, 16)
	return int(n)
}

// noDestinationPattern matches the mnemonics whose first register is a source.
var noDestinationPattern = lazyregexp.New(`^(\w*(store|write)|v_cmpx|s_cmp|s_bitcmp|exp(ort)?\b)|^v_cmp\w* vcc|\bnull<`)

// classifyRenaming divides the rows that differ only in numbers into Renamed and Replaced. A row is Replaced if it
// reads the same values in another order, as when a subtraction's operands are swapped.
func classifyRenaming(rows []Row[Instruction]) {
	// headRegisters says where the head keeps the value of a base register. A missing register keeps its name.
	headRegisters := map[register]register{}
	var base, head []operand
	for i := range rows {
		row := &rows[i]
		if row.Base == nil || row.Change == Unchanged && row.Base.Text == row.Head.Text && len(headRegisters) == 0 {
			continue
		}
		headTexts, isPaired := "", row.Change == Unchanged
		if isPaired {
			if headTexts = row.Head.Text; row.Base.Text != row.Head.Text {
				row.Change = Renamed
			}
		}
		for baseText := range strings.SplitSeq(row.Base.Text, dualIssueSeparator) {
			var headText string
			headText, headTexts, _ = strings.Cut(headTexts, dualIssueSeparator)
			base, head = appendOperands(base[:0], baseText), appendOperands(head[:0], headText)
			if isPaired && baseText != headText && len(base) > 1 && len(base) == len(head) && hasSwappedSources(baseText, base, head, headRegisters) {
				row.Change = Replaced
			}
			recordDestination(headRegisters, base, head)
		}
	}
}

// dualIssueSeparator separates the two operations of an instruction, each of which has a destination.
const dualIssueSeparator = " :: "

// recordDestination records where the head keeps the result of an operation. head is empty if it lacks the operation.
func recordDestination(headRegisters map[register]register, base, head []operand) {
	for n := 0; len(base) > 0 && n < base[0].length; n++ {
		from := register{base[0].file, base[0].number + n}
		if len(head) == 0 || head[0].register == base[0].register {
			delete(headRegisters, from)
		} else {
			headRegisters[from] = register{head[0].file, head[0].number + n}
		}
	}
}

func hasSwappedSources(text string, base, head []operand, headRegisters map[register]register) bool {
	isPermutation := func(first int) bool {
		isReordered, used := false, uint64(0)
		for i := first; i < len(base); i++ {
			expected := cmp.Or(headRegisters[base[i].register], base[i].register)
			match := i
			if head[i].register != expected || used>>i&1 != 0 {
				for match, isReordered = first, true; match < len(head) && (head[match].register != expected || used>>match&1 != 0); {
					match++
				}
			}
			if match == len(head) {
				return false
			}
			used |= 1 << match
		}
		return isReordered
	}
	return isPermutation(1) || isPermutation(0) && noDestinationPattern.MatchString(text)
}
