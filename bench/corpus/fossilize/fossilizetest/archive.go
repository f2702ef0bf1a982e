// Package fossilizetest writes Fossilize archives for tests.
package fossilizetest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
)

var tagsByMember = map[string]int{
	"samplers": 1, "setLayouts": 2, "pipelineLayouts": 3, "shaderModules": 4, "renderPasses": 5, "renderPasses2": 5, "graphicsPipelines": 6, "computePipelines": 7,
}

// Archive is a file under construction.
type Archive struct {
	Data []byte
	// Offsets has the start of the latest entry with each hash.
	Offsets map[uint64]int
	// IsRaw makes later entries uncompressed and without a checksum.
	IsRaw bool
}

// NewArchive returns an archive with no entries.
func NewArchive() *Archive {
	return &Archive{Data: []byte("\x81FOSSILIZEDB\x00\x00\x00\x06"), Offsets: map[uint64]int{}}
}

// AddEntry appends any payload.
func (a *Archive) AddEntry(tag int, hash uint64, payload []byte) {
	stored, flags, checksum := payload, uint32(1), uint32(0)
	if !a.IsRaw {
		var compressed bytes.Buffer
		writer := zlib.NewWriter(&compressed)
		_, _ = writer.Write(payload) // A bytes.Buffer cannot fail.
		_ = writer.Close()
		stored, flags, checksum = compressed.Bytes(), 2, crc32.ChecksumIEEE(compressed.Bytes())
	}
	a.Offsets[hash] = len(a.Data)
	a.Data = fmt.Appendf(a.Data, "%024x%016x", tag, hash)
	for _, word := range []uint32{uint32(len(stored)), flags, checksum, uint32(len(payload))} {
		a.Data = binary.LittleEndian.AppendUint32(a.Data, word)
	}
	a.Data = append(a.Data, stored...)
}

var referencePattern = regexp.MustCompile(`#[0-9a-f]+`)

func formatRecord(member string, hash uint64, object string) []byte {
	object = referencePattern.ReplaceAllStringFunc(object, func(reference string) string { return fmt.Sprintf(`"%016s"`, reference[1:]) })
	return fmt.Appendf(nil, `{"version":6,%q:{"%016x":%s}}`, member, hash, object)
}

// AddObject appends a JSON object under a member such as "setLayouts". In object, #1f stands for the hash 0x1f.
func (a *Archive) AddObject(member string, hash uint64, object string) {
	a.AddEntry(tagsByMember[member], hash, formatRecord(member, hash, object))
}

// AddModule appends a SPIR-V module.
func (a *Archive) AddModule(hash uint64, code []byte) {
	var varints []byte
	for word := range slices.Chunk(code, 4) {
		varints = binary.AppendUvarint(varints, uint64(binary.LittleEndian.Uint32(word)))
	}
	text := formatRecord("shaderModules", hash, fmt.Sprintf(`{"varintOffset":0,"varintSize":%d,"codeSize":%d}`, len(varints), len(code)))
	a.AddEntry(tagsByMember["shaderModules"], hash, slices.Concat(text, []byte{0}, varints))
}
