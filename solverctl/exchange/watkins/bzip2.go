package watkins

import (
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// A file may unpack to maxSwelling times its size, and spareBytes more. Records hold ever-growing indexes, so even a
// proof that repeats itself packs far less than that.
const (
	maxSwelling = 100
	spareBytes  = 1 << 20
)

// isBzip2 cannot mistake a plain file: as a header these bytes count many records, but give the root no children.
func isBzip2(file io.ReaderAt) bool {
	var mark [4]byte
	_, err := file.ReadAt(mark[:], 0)
	return err == nil && string(mark[:3]) == "BZh" && '1' <= mark[3] && mark[3] <= '9'
}

func openBzip2(ctx context.Context, packed io.Reader, packedSize int64) (*File, error) {
	stream := bufio.NewReader(bzip2.NewReader(bufio.NewReader(packed)))
	first, err := stream.Peek(headerBytes)
	if errors.Is(err, io.EOF) {
		return nil, cutShort(int64(len(first)), headerBytes)
	} else if err != nil {
		return nil, cannotUnpack(0, err)
	}
	h, err := parseHeader(first)
	if err != nil {
		return nil, err
	}
	allowed := spareBytes + maxSwelling*packedSize
	if h.offset(h.records) > allowed {
		return nil, damagedAt(0, "the header needs %d bytes, over %d times the size of the bzip2 file", h.offset(h.records), maxSwelling)
	}
	plain, err := os.CreateTemp("", "lastpiece-*.proof")
	if err != nil {
		return nil, err
	}
	discard := func() error { return errors.Join(plain.Close(), os.Remove(plain.Name())) }
	size, err := unpack(ctx, plain, stream, min(allowed, h.offset(h.records)+h.mostTableBytes()))
	if err != nil {
		return nil, errors.Join(err, discard())
	}
	return mapFile(plain, size, discard)
}

func unpack(ctx context.Context, plain io.Writer, stream io.Reader, limit int64) (size int64, _ error) {
	buffer := make([]byte, 1<<16)
	for ctx.Err() == nil {
		read, readErr := stream.Read(buffer)
		if size += int64(read); size > limit {
			return 0, damagedAt(limit, "the bzip2 file swells beyond what its header and its size allow")
		}
		if _, err := plain.Write(buffer[:read]); err != nil {
			return 0, err
		}
		if errors.Is(readErr, io.EOF) {
			return size, nil
		} else if readErr != nil {
			return 0, cannotUnpack(size, readErr)
		}
	}
	return 0, ctx.Err()
}

func cannotUnpack(unpacked int64, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the bzip2 file is cut short")
	}
	return fmt.Errorf("%w: after unpacking %d bytes: %w", ErrDamaged, unpacked, err)
}
