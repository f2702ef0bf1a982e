package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unsafe"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

const (
	// chunkBytes is how much text is read at once. A longer line is read in pieces.
	chunkBytes = 256 << 10
	// maxHistoryBytes limits the text that is kept while the format is still unknown.
	maxHistoryBytes = 16 << 20
	// maxProbeBytes is how much gzip data is expanded in advance, to refuse a bomb before parsing it.
	maxProbeBytes = 16 << 20
	// maxDeflateRatio is the most that DEFLATE can expand its input.
	maxDeflateRatio = 1032
)

// textInput streams a file as decompressed UTF-8 with LF line endings and no terminal colours.
type textInput struct {
	// rawReader counts the file's bytes, and decoded reads them after decompression.
	rawReader     *countingReader
	decodedReader io.Reader
	// fileBytes is the size of a plain file, or zero if that is unknown.
	fileBytes int64
	// buffer holds the latest chunk, of consumedBytes, and then the start of a line whose end has not been read.
	buffer        []byte
	consumedBytes int
	// isBufferReused is set by a reader that copies all text that it keeps. A line is then valid only until the next is read.
	isBufferReused bool
	// err is io.EOF after the last chunk, or the error that ended the input.
	err error

	// chunk is the unread text, and chunkFromLine the same from the start of the latest line.
	chunk, chunkFromLine string
	// newlineCount is the number of line endings before chunk.
	newlineCount int
	// historyChunks holds the chunks that rewind reads again, and replay those that it has not yet.
	historyChunks, replayChunks []string
	isRewound                   bool

	// remainingRecordBytes is how much Read may return before the next call to limitRecord.
	remainingRecordBytes, maxRecordBytes int64
}

// countingReader fails after limit bytes.
type countingReader struct {
	io.Reader
	byteCount, limit int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.byteCount += int64(n); r.byteCount > r.limit {
		return 0, newSizeLimitError(r.limit)
	}
	return n, err
}

func newSizeLimitError(limit int64) error { return fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20) }

func openTextInput(r io.Reader, limit int64) (*textInput, error) {
	buffered := bufio.NewReader(r)
	in := &textInput{rawReader: &countingReader{Reader: buffered, limit: limit}, buffer: make([]byte, 0, chunkBytes)}
	in.decodedReader = in.rawReader
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		prefix, err := io.ReadAll(io.LimitReader(buffered, maxProbeBytes))
		if err != nil {
			return nil, err
		} else if exceedsDecompressedLimit(prefix, limit) {
			return nil, newSizeLimitError(limit)
		}
		in.rawReader.Reader = io.MultiReader(bytes.NewReader(prefix), buffered)
		decompressor, err := gzip.NewReader(in.rawReader)
		if err != nil {
			return nil, fmt.Errorf("bad gzip data: %w", err)
		}
		in.decodedReader = &countingReader{Reader: decompressor, limit: limit}
	} else if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			in.fileBytes = info.Size()
		}
		if in.fileBytes > limit {
			return nil, newSizeLimitError(limit)
		}
	}
	in.decodedReader = decodeByteOrderMark(bufio.NewReader(in.decodedReader))
	return in, nil
}

// decodeByteOrderMark converts text that starts with a byte-order mark to UTF-8. Other text avoids the decoder's small buffers.
func decodeByteOrderMark(r *bufio.Reader) io.Reader {
	const firstMarkByte = 0xef
	if start, _ := r.Peek(1); len(start) == 1 && start[0] < firstMarkByte {
		return r
	}
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// exceedsDecompressedLimit reports whether the start of a gzip stream holds more than limit bytes.
func exceedsDecompressedLimit(prefix []byte, limit int64) bool {
	if int64(len(prefix))*maxDeflateRatio <= limit {
		return false
	}
	decompressor, err := gzip.NewReader(bytes.NewReader(prefix))
	if err == nil {
		_, err = io.Copy(io.Discard, &countingReader{Reader: decompressor, limit: limit})
	}
	return errors.Is(err, ErrTooLarge)
}

// computeMemoryLimit returns how many bytes the results read so far may take. It follows the size of the file,
// so that a small gzip file of endless repetitions cannot fill the memory.
func (in *textInput) computeMemoryLimit() int64 {
	const baseBytes, bytesPerFileByte = 32 << 20, 200
	return baseBytes + bytesPerFileByte*in.rawReader.byteCount
}

// ansiEscapePattern matches the colour and erase-line sequences in terminal output and CI logs.
var ansiEscapePattern = lazyregexp.New(`\x1b\[[0-9;]*[mK]`)

// readChunk returns the next whole lines, or a piece of a long one.
func (in *textInput) readChunk() string {
	in.buffer = append(in.buffer[:0], in.buffer[in.consumedBytes:]...)
	for in.err == nil && len(in.buffer) < chunkBytes {
		var n int
		n, in.err = in.decodedReader.Read(in.buffer[len(in.buffer):chunkBytes])
		in.buffer = in.buffer[:len(in.buffer)+n]
	}
	end := len(in.buffer)
	if in.err == nil {
		// A final CR waits for the LF that may follow it.
		end = len(bytes.TrimSuffix(in.buffer, []byte("\r")))
		if i := bytes.LastIndexAny(in.buffer[:end], "\r\n"); i >= 0 {
			end = i + 1
		}
	}
	text := unsafe.String(unsafe.SliceData(in.buffer), end)
	if in.consumedBytes = end; !in.isBufferReused {
		text = strings.Clone(text)
	}
	if strings.Contains(text, "\x1b[") {
		text = ansiEscapePattern.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}

// fillChunk reports whether any text is left.
func (in *textInput) fillChunk() bool {
	for in.chunk == "" {
		switch {
		case len(in.replayChunks) > 0:
			in.chunk, in.replayChunks = in.replayChunks[0], in.replayChunks[1:]
		case in.err != nil:
			return false
		default:
			if in.chunk = in.readChunk(); !in.isRewound {
				in.historyChunks = append(in.historyChunks[max(0, len(in.historyChunks)+1-maxHistoryBytes/chunkBytes):], in.chunk)
			}
		}
	}
	return true
}

// rewind returns to the start of the text, or as near to it as the history reaches. It may be called once.
// It returns a high estimate of the number of lines that are long enough to hold a result.
func (in *textInput) rewind() (lineCount int) {
	var byteCount int64
	for _, chunk := range in.historyChunks {
		lineCount, byteCount = lineCount+strings.Count(chunk, "\n"), byteCount+int64(len(chunk))
	}
	in.newlineCount += strings.Count(in.chunk, "\n") - lineCount
	in.chunk, in.replayChunks, in.historyChunks, in.isRewound = "", in.historyChunks, nil, true
	const minResultBytes = 32
	totalBytes := max(in.fileBytes, byteCount)
	return int(min(int64(lineCount+lineCount/32+1)*totalBytes/max(byteCount, 1), totalBytes/minResultBytes))
}

// readLine returns the next line that is not blank, trimmed, with its number, which is 0 at the end of the text.
// The line shares the memory of its whole chunk.
func (in *textInput) readLine() (number int, line string) {
	for line == "" {
		if !in.fillChunk() {
			return 0, ""
		}
		var isTerminated bool
		number, in.chunkFromLine = in.newlineCount+1, in.chunk
		if line, in.chunk, isTerminated = cutByte(in.chunk, '\n'); isTerminated {
			in.newlineCount++
		}
		// Concatenated files have a byte-order mark at the start of each part.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	}
	return number, line
}

// isLineIndented reports whether the latest line starts with white space.
func (in *textInput) isLineIndented() bool {
	return in.chunkFromLine[0] == ' ' || in.chunkFromLine[0] == '\t'
}

// unreadLine puts back the latest line, which has the given number.
func (in *textInput) unreadLine(number int) { in.chunk, in.newlineCount = in.chunkFromLine, number-1 }

func (in *textInput) iterateLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number, line := in.readLine(); number > 0 && yield(number, line); {
			number, line = in.readLine()
		}
	}
}

// limitRecord limits the next record of a parser that holds each record in memory.
func (in *textInput) limitRecord(maxBytes int64) {
	in.remainingRecordBytes, in.maxRecordBytes = maxBytes, maxBytes
}

func (in *textInput) Read(p []byte) (int, error) {
	if !in.fillChunk() {
		return 0, in.err
	} else if in.remainingRecordBytes <= 0 {
		return 0, fmt.Errorf("a record is %w", newSizeLimitError(in.maxRecordBytes))
	}
	n := copy(p, in.chunk)
	in.newlineCount += strings.Count(in.chunk[:n], "\n")
	in.chunk, in.remainingRecordBytes = in.chunk[n:], in.remainingRecordBytes-int64(n)
	return n, nil
}

// discardRemainingInput reads to the end, so that a writer is not cut off, and returns any error of the input itself.
func (in *textInput) discardRemainingInput() error {
	if in.err == nil {
		_, in.err = io.Copy(io.Discard, in.decodedReader)
	}
	if in.err == io.EOF { //nolint:errorlint // readers return io.EOF unwrapped
		return nil
	}
	return in.err
}
