// Package fossilize reads the pipelines of a Fossilize archive. It keeps only an index in memory,
// and reads the records that a pipeline needs when that pipeline is loaded.
package fossilize

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
)

const (
	magic                  = "\x81FOSSILIZEDB\x00\x00\x00"
	minVersion, maxVersion = 5, 6
	fileHeaderBytes        = len(magic) + 1

	// An entry starts with its tag and hash in hexadecimal, and four 32-bit words.
	tagDigitCount, keyDigitCount = 24, 40
	entryHeaderBytes             = keyDigitCount + 16

	rawEncoding, deflateEncoding = 1, 2
	maxPayloadBytes              = 64 << 20
)

// recordTag is the kind of an entry.
type recordTag uint64

const (
	applicationTag recordTag = iota
	samplerTag
	setLayoutTag
	pipelineLayoutTag
	moduleTag
	renderPassTag
	graphicsPipelineTag
	computePipelineTag
)

// recordKinds gives each tag's name in errors, and the JSON members that can hold its objects.
var recordKinds = [...]struct {
	name    string
	members []string
}{
	applicationTag:      {"application info", nil},
	samplerTag:          {"sampler", []string{"samplers"}},
	setLayoutTag:        {"descriptor set layout", []string{"setLayouts"}},
	pipelineLayoutTag:   {"pipeline layout", []string{"pipelineLayouts"}},
	moduleTag:           {"shader module", []string{"shaderModules"}},
	renderPassTag:       {"render pass", []string{"renderPasses", "renderPasses2"}},
	graphicsPipelineTag: {"graphics pipeline", []string{"graphicsPipelines"}},
	computePipelineTag:  {"compute pipeline", []string{"computePipelines"}},
}

// Key identifies an entry of an archive.
type Key struct {
	tag  recordTag
	Hash bench.Hash
}

func (k Key) String() string {
	return fmt.Sprintf("%s %016x", recordKinds[k.tag].name, uint64(k.Hash))
}

// IsCompute reports whether the entry is a compute pipeline.
func (k Key) IsCompute() bool { return k.tag == computePipelineTag }

// entry locates a payload.
type entry struct {
	offset                                        int64
	storedBytes, encoding, checksum, decodedBytes uint32
}

// Index locates the entries of an archive. It is safe for concurrent use.
type Index struct {
	// Pipelines lists the compute and graphics pipelines, libraries included, in the archive's order.
	Pipelines []Key
	// CorruptionErr describes the first truncation or damage that no pipeline's error reports. It is nil if there is none.
	CorruptionErr error

	entries map[Key]entry
	// robustness is what the application's device features imply.
	robustness vkstate.Robustness
}

// BuildIndex reads the entry headers of an archive of size bytes. After a damaged header, it resumes at the next valid one.
func BuildIndex(file io.ReaderAt, size int64) (*Index, error) {
	var header [entryHeaderBytes]byte
	if _, err := file.ReadAt(header[:fileHeaderBytes], 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if string(header[:len(magic)]) != magic {
		return nil, errors.New("not a Fossilize archive: the FOSSILIZEDB header is missing")
	} else if version := header[len(magic)]; version < minVersion || version > maxVersion {
		return nil, fmt.Errorf("unsupported Fossilize archive version %d; expected %d or %d", version, minVersion, maxVersion)
	}
	index := &Index{entries: map[Key]entry{}}
	var applications []Key
	// A damaged size can skip entries, so the search for a header starts in the last payload.
	for offset, searchOffset := int64(fileHeaderBytes), int64(fileHeaderBytes); offset < size; {
		byteCount, err := file.ReadAt(header[:], offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		key, e, isValid := parseEntryHeader(header[:byteCount], offset)
		if isValid {
			searchOffset = e.offset
		}
		nextOffset := e.offset + int64(e.storedBytes)
		if !isValid || nextOffset > size {
			if nextOffset, err = findEntryHeader(file, searchOffset, size); err != nil {
				return nil, err
			}
			index.recordCorruption(fmt.Errorf("the entry at byte %d is truncated or damaged", offset))
			isValid = isValid && nextOffset < size
		}
		if _, isRepeated := index.entries[key]; isValid && !isRepeated && key.tag <= computePipelineTag {
			if index.entries[key] = e; key.tag >= graphicsPipelineTag {
				index.Pipelines = append(index.Pipelines, key)
			} else if key.tag == applicationTag && applications == nil {
				applications = append(applications, key)
			}
		}
		offset = nextOffset
	}
	if applications != nil {
		var err error
		index.robustness, err = index.newLoader(file).loadRobustness(applications[0])
		index.recordCorruption(err)
	}
	return index, nil
}

func (x *Index) recordCorruption(err error) {
	if x.CorruptionErr == nil {
		x.CorruptionErr = err
	}
}

func parseEntryHeader(header []byte, offset int64) (key Key, e entry, isValid bool) {
	if len(header) < entryHeaderBytes {
		return key, e, false
	}
	tag, tagErr := strconv.ParseUint(string(header[:tagDigitCount]), 16, 32)
	hash, hashErr := strconv.ParseUint(string(header[tagDigitCount:keyDigitCount]), 16, 64)
	readWord := func(i int) uint32 { return binary.LittleEndian.Uint32(header[keyDigitCount+4*i:]) }
	e = entry{offset + entryHeaderBytes, readWord(0), readWord(1), readWord(2), readWord(3)}
	return Key{recordTag(tag), bench.Hash(hash)}, e, tagErr == nil && hashErr == nil
}

// findEntryHeader returns the offset of the first header at or after offset that has a known encoding, or else size.
func findEntryHeader(file io.ReaderAt, offset, size int64) (int64, error) {
	for reader := bufio.NewReader(io.NewSectionReader(file, offset, size-offset)); ; offset++ {
		header, err := reader.Peek(entryHeaderBytes)
		if errors.Is(err, io.EOF) {
			return size, nil
		} else if err != nil {
			return 0, err
		}
		if encoding := binary.LittleEndian.Uint32(header[keyDigitCount+4:]); encoding == rawEncoding || encoding == deflateEncoding {
			if _, _, isValid := parseEntryHeader(header, offset); isValid {
				return offset, nil
			}
		}
		_, _ = reader.Discard(1) // Peek has buffered the byte.
	}
}

// readPayload checks and decompresses an entry. It allocates no more than the file and the compressed stream really hold.
func (e entry) readPayload(file io.ReaderAt) ([]byte, error) {
	if size := max(e.storedBytes, e.decodedBytes); size > maxPayloadBytes {
		return nil, fmt.Errorf("size of %d bytes exceeds the limit of %d MiB", size, maxPayloadBytes>>20)
	}
	data, err := io.ReadAll(io.NewSectionReader(file, e.offset, int64(e.storedBytes)))
	if err != nil {
		return nil, &bench.EnvironmentError{Err: err}
	}
	if checksum := crc32.ChecksumIEEE(data); e.checksum != 0 && checksum != e.checksum {
		return nil, fmt.Errorf("checksum is %08x, expected %08x", checksum, e.checksum)
	}
	switch e.encoding {
	case rawEncoding:
	case deflateEncoding:
		reader, err := zlib.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(reader, int64(e.decodedBytes)+1))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot decompress: %w", err)
		}
	default:
		return nil, fmt.Errorf("unknown compression flags %#x", e.encoding)
	}
	if len(data) != int(e.decodedBytes) {
		return nil, fmt.Errorf("payload does not have the declared size of %d bytes", e.decodedBytes)
	}
	return data, nil
}
