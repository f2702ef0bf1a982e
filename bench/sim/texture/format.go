// Package texture holds Vulkan's formats, images and samplers, and the one implementation of sampling that the
// reference interpreter and both machine simulators call, so that their texels agree bit for bit.
package texture

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// NumericFormat is the numeric encoding of a component.
type NumericFormat uint8

// The numeric formats of Vulkan.
const (
	UNorm NumericFormat = iota
	SNorm
	UScaled
	SScaled
	UInt
	SInt
	UFloat
	SFloat
	SRGB
)

var numericFormatNames = []string{"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "UFLOAT", "SFLOAT", "SRGB"}

// Channel says what a component means. Red to Alpha are also indices into a Texel.
type Channel uint8

// The channels, in the order of channelLetters.
const (
	Red Channel = iota
	Green
	Blue
	Alpha
	Depth
	Stencil
	UnusedChannel
)

const channelLetters = "RGBADSX"

// Component is one field of a texel.
type Component struct {
	Channel       Channel
	NumericFormat NumericFormat
	BitOffset     int // in bits, from the lowest bit of the first byte
	BitWidth      int
}

// Format is the layout of one texel or vertex attribute.
type Format struct {
	Name       string
	ByteSize   int         // bytes
	Components []Component // in the order of the name
	IsPacked   bool        // the components share one word, the first in its highest bits

	hasUNormBytes bool // every component is a colour in one UNorm byte, the common case, which has a fast path
	hasRawDwords  bool // the components are 32-bit channels in RGBA order that need no conversion
}

var (
	componentListPattern = regexp.MustCompile(`^([RGBADSX][0-9]{1,2})+$`)
	componentPattern     = regexp.MustCompile(`[RGBADSX][0-9]+`)
)

// ParseFormat reads the name of an uncompressed Vulkan format without its VK_FORMAT_ prefix, such as B8G8R8A8_UNORM.
func ParseFormat(name string) (*Format, error) {
	f := &Format{Name: name}
	if !f.parse() {
		return nil, fmt.Errorf("unknown format %q", name)
	}
	return f, nil
}

// MustParseFormat is ParseFormat for a name fixed in the program. It panics if the name is unknown.
func MustParseFormat(name string) *Format {
	f, err := ParseFormat(name)
	if err != nil {
		panic(err)
	}
	return f
}

func (f *Format) parse() bool {
	typedCount, bits, packedBits := 0, 0, 0
	for word := range strings.SplitSeq(f.Name, "_") {
		kind := slices.Index(numericFormatNames, word)
		switch {
		case f.IsPacked:
			return false
		case componentListPattern.MatchString(word):
			for _, field := range componentPattern.FindAllString(word, -1) {
				c := Component{Channel: Channel(strings.IndexByte(channelLetters, field[0])), BitOffset: bits}
				c.BitWidth, _ = strconv.Atoi(field[1:])
				if _, repeated := f.FindComponent(c.Channel); repeated {
					return false
				}
				f.Components = append(f.Components, c)
				bits += c.BitWidth
			}
		case kind >= 0 && typedCount < len(f.Components):
			for ; typedCount < len(f.Components); typedCount++ {
				f.Components[typedCount].NumericFormat = NumericFormat(kind)
			}
		case word == "PACK8" || word == "PACK16" || word == "PACK32":
			f.IsPacked = true
			packedBits, _ = strconv.Atoi(word[len("PACK"):])
		default:
			return false
		}
	}
	if bits == 0 || typedCount < len(f.Components) || f.IsPacked && bits != packedBits {
		return false
	}
	f.ByteSize = bits / 8
	for i := range f.Components {
		c := &f.Components[i]
		if f.IsPacked {
			c.BitOffset = bits - c.BitOffset - c.BitWidth
		}
		if c.NumericFormat == SRGB && c.Channel == Alpha {
			c.NumericFormat = UNorm
		}
		if !c.isValid(f.IsPacked) {
			return false
		}
	}
	f.hasUNormBytes = !slices.ContainsFunc(f.Components, func(c Component) bool { return c.BitWidth != 8 || c.NumericFormat != UNorm || c.Channel > Alpha })
	f.hasRawDwords = f.detectRawDwords()
	return true
}

func (c Component) isValid(packed bool) bool {
	switch {
	case c.NumericFormat == UFloat:
		return packed && (c.BitWidth == 10 || c.BitWidth == 11)
	case c.NumericFormat == SFloat:
		return c.BitWidth == 16 || c.BitWidth == 32 || c.BitWidth == 64
	case c.NumericFormat == SRGB:
		return c.BitWidth == 8
	case c.BitWidth == 64:
		return c.NumericFormat == UInt || c.NumericFormat == SInt
	case packed:
		return c.BitWidth > 1 || c.BitWidth == 1 && c.NumericFormat != SNorm
	}
	return c.BitWidth == 8 || c.BitWidth == 16 || c.BitWidth == 32 || c.BitWidth == 24 && c.Channel == Depth
}

// FindComponent returns the component that holds a channel, if the format has one.
func (f *Format) FindComponent(channel Channel) (Component, bool) {
	for _, c := range f.Components {
		if c.Channel == channel {
			return c, true
		}
	}
	return Component{}, false
}

// IsInteger reports whether a shader sees the format's texels as integers and not as floats.
func (f *Format) IsInteger() bool {
	kind := f.Components[0].NumericFormat
	return kind == UInt || kind == SInt
}
