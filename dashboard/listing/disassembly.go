package listing

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler"
)

// minCachedCodeBytes is the size from which disassembling takes a noticeable part of a page's time.
const minCachedCodeBytes = 32 << 10

type disassemblyKey struct {
	target string
	code   bench.Hash
}

// disassemblyCache keeps the last few large listings, because a reader pages through one, or through both sides of a diff.
var disassemblyCache, _ = lru.New[disassemblyKey, []compiler.Line](4) // fails only for a size below 1

// disassembleCode returns lines that the caller must not modify.
func disassembleCode(target compiler.Target, code []byte) ([]compiler.Line, error) {
	if len(code) < minCachedCodeBytes {
		return target.Disassemble(code)
	}
	key := disassemblyKey{target.Name, bench.ComputeHash(code)}
	if lines, found := disassemblyCache.Get(key); found {
		return lines, nil
	}
	lines, err := target.Disassemble(code)
	if err == nil {
		disassemblyCache.Add(key, lines)
	}
	return lines, err
}
