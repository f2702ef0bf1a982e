package gen12

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	predicateNames = [16]string{
		2: ".anyv", ".allv", ".any2h", ".all2h", ".any4h", ".all4h",
		".any8h", ".all8h", ".any16h", ".all16h", ".any32h", ".all32h",
	}
	conditionNames = [16]string{1: "eq", "ne", "gt", "ge", "lt", "le", 8: "ov", "un"}

	architectureRegisters = [16]struct {
		name          string
		registerCount uint8
	}{
		RegNull >> 4: {"null", 1}, RegAddress >> 4: {"a", 1}, RegAccumulator >> 4: {"acc", 2},
		RegFlag >> 4: {"f", 2}, RegChannelEnable >> 4: {"ce", 1}, RegState >> 4: {"sr", 2},
		RegControl >> 4: {"cr", 1}, RegTimestamp >> 4: {"tm", 1},
	}
)

// String formats the instruction as if it were at offset 0.
func (in *Inst) String() string { return strings.Join(strings.Fields(in.FormatAtOffset(0)), " ") }

// FormatAtOffset returns the text of the instruction at offset, in columns. A target's label is L and its offset.
func (in *Inst) FormatAtOffset(offset int) string {
	name := in.Op.String()
	if names := lookupFunctionNames(in.Op); names != nil {
		name += "." + names[in.Function&15]
	}
	if f := in.Op.Format(); f != FormatSync && f != FormatNop && in.Op != Jmpi {
		name += fmt.Sprintf(" (%d|M%d)", in.ExecSize, in.Channel)
	}
	if in.Cond != CondNone {
		name += " (" + conditionNames[in.Cond&15] + ")" + in.formatFlag()
	}
	text := fmt.Sprintf("%-7s %-22s", in.formatPredicate(), name)
	for _, operand := range in.formatOperands(offset) {
		text += fmt.Sprintf(" %-15s", operand)
	}
	return strings.TrimRight(text+" "+in.formatOptions(), " ")
}

func formatLabel(offset int) string { return "L" + strconv.Itoa(offset) }

func (in *Inst) formatFlag() string { return fmt.Sprintf("f%d.%d", in.Flag/2, in.Flag%2) }

func (in *Inst) formatPredicate() string {
	var parts []string
	if in.NoMask {
		parts = append(parts, "W")
	}
	if in.Pred != PredNone {
		parts = append(parts, formatOptionalText(in.PredInvert, "~")+in.formatFlag()+predicateNames[in.Pred&15])
	}
	return formatOptionalText(parts != nil, "("+strings.Join(parts, "&")+")")
}

func formatOptionalText(enabled bool, text string) string {
	if enabled {
		return text
	}
	return ""
}

func (in *Inst) formatOptions() string {
	var parts []string
	add := func(enabled bool, text string) {
		if enabled {
			parts = append(parts, text)
		}
	}
	add(in.AccWrite, "AccWrEn")
	add(in.IsAtomic, "Atomic")
	add(in.Compacted, "Compacted")
	add(in.EOT, "EOT")
	s := in.SWSB
	add(s.Distance != 0, "@"+strconv.Itoa(int(s.Distance)))
	add(s.Mode != TokenNone, "$"+strconv.Itoa(int(s.Token))+[4]string{TokenDst: ".dst", TokenSrc: ".src"}[s.Mode&3])
	return formatOptionalText(parts != nil, "{"+strings.Join(parts, ",")+"}")
}

func (in *Inst) formatOperands(offset int) []string {
	switch in.Op.Format() {
	case FormatBranch:
		return []string{formatLabel(offset + int(in.JIP)), formatLabel(offset + int(in.UIP))}[:opTable[in.Op].sourceCount]
	case FormatSend:
		exDesc, desc := fmt.Sprintf("0x%X", in.ExDesc), fmt.Sprintf("0x%08X", uint32(in.Desc))
		if in.ExDescInA0 {
			exDesc = fmt.Sprintf("a0.%d", in.ExDesc)
		}
		if in.DescInA0 {
			desc = "a0.0"
		}
		return []string{fmt.Sprintf("%-4s %-4s %-4s %s %s",
			in.Dst.formatRegister(), in.Src[0].formatRegister(), in.Src[1].formatRegister(), exDesc, desc)}
	case FormatSync:
		return []string{formatTokenList(in.Src[0])}
	case FormatBasic, FormatTernary:
		list := []string{fmt.Sprintf("%s%s<%d>:%s", formatOptionalText(in.Saturate, "(sat)"), in.Dst.formatLocation(), in.Dst.HStride, in.Dst.Type)}
		for i := range in.SourceCount() {
			list = append(list, in.formatSource(i))
		}
		return list
	}
	return nil
}

func formatTokenList(o Operand) string {
	if o.File != Imm {
		return "null"
	}
	var tokens []string
	for token := range TokenCount {
		if o.Imm>>token&1 != 0 {
			tokens = append(tokens, "$"+strconv.Itoa(token))
		}
	}
	return "(" + strings.Join(tokens, ",") + ")"
}

func (o Operand) formatRegister() string {
	if o.File == GRF {
		return "r" + strconv.Itoa(int(o.Num))
	}
	name := architectureRegisters[o.Num>>4].name
	return name + formatOptionalText(o.Num != RegNull && o.Num != RegChannelEnable, strconv.Itoa(int(o.Num&15)))
}

func (o Operand) formatLocation() string {
	switch {
	case o.File == Indirect:
		return fmt.Sprintf("r[a0.%d%s]", o.Sub, formatOptionalText(o.Imm != 0, ","+strconv.Itoa(int(int32(o.Imm)))))
	case o.File == ARF && int(o.Sub) < o.Type.Size() && (o.Num == RegNull || o.Num == RegChannelEnable):
		return o.formatRegister()
	}
	return o.formatRegister() + "." + strconv.Itoa(int(o.Sub)/o.Type.Size())
}

func (in *Inst) formatSource(i int) string {
	o := in.Src[i]
	if o.File == Imm {
		return o.formatImmediate() + ":" + o.Type.String()
	}
	region := fmt.Sprintf("<%d;%d,%d>", o.VStride, o.Width, o.HStride)
	switch {
	case i == 2:
		region = fmt.Sprintf("<%d>", o.HStride)
	case in.Op.Format() == FormatTernary:
		region = fmt.Sprintf("<%d;%d>", o.VStride, o.HStride)
	case o.VStride == VStrideVxH:
		region = fmt.Sprintf("<%d,%d>", o.Width, o.HStride)
	}
	sign := "-"
	if in.Op.IsLogic() {
		sign = "~"
	}
	return formatOptionalText(o.Mod&Negate != 0, sign) + formatOptionalText(o.Mod&Abs != 0, "(abs)") + o.formatLocation() + region + ":" + o.Type.String()
}

func (o Operand) formatImmediate() string {
	switch o.Type {
	case D:
		return strconv.Itoa(int(int32(o.Imm)))
	case W:
		return strconv.Itoa(int(int16(o.Imm)))
	case F:
		return formatFloat(o.Imm, 8, 23)
	case HF:
		return formatFloat(o.Imm, 5, 10)
	}
	return fmt.Sprintf("0x%X", o.Imm)
}

// formatFloat prints a float in decimal if seven digits give it exactly, and otherwise as its bits.
func formatFloat(code uint32, exponentBits, fractionBits int) string {
	sign := formatOptionalText(code>>(exponentBits+fractionBits) != 0, "-")
	maxExponent := 1<<exponentBits - 1
	exponent, fraction := int(code>>fractionBits)&maxExponent, code&(1<<fractionBits-1)
	quietBit := uint32(1) << (fractionBits - 1)
	switch {
	case exponent == maxExponent && fraction == 0:
		return sign + "inf"
	case exponent == maxExponent && fraction&quietBit != 0:
		return fmt.Sprintf("%sqnan(0x%X)", sign, fraction&^quietBit)
	case exponent == maxExponent:
		return fmt.Sprintf("%ssnan(0x%X)", sign, fraction)
	case exponent != 0:
		fraction |= 1 << fractionBits
	}
	value := math.Ldexp(float64(fraction), max(exponent, 1)-maxExponent/2-fractionBits)
	for _, format := range []byte{'g', 'e'} {
		text := strconv.FormatFloat(value, format, 6, 64)
		if parsed, err := strconv.ParseFloat(text, 64); err == nil && float32(parsed) == float32(value) {
			return sign + text + formatOptionalText(!strings.ContainsAny(text, ".e"), ".0")
		}
	}
	return fmt.Sprintf("0x%X", code)
}
