package spill

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"testing"
)

// flatOf gives a megabyte or so after a head, and what that should read as.
func flatOf(t *testing.T, memory int64) (_ *Flat, want []byte) {
	t.Helper()
	space := NewSpace(Limits{memory, t.TempDir()})
	defer space.Close()
	array, head := NewArray[[3]byte](space), []byte("head")
	want = append(want, head...)
	for i := range 400_000 {
		element := [3]byte{byte(i), byte(i >> 8), byte(i >> 16)}
		array.Append(element)
		want = append(want, element[:]...)
	}
	flat, err := array.Flatten(head)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for range 2 {
			if err := flat.Close(); err != nil {
				t.Error(err)
			}
		}
	})
	return flat, want
}

func TestAFlatGivesTheSameBytesAfterItIsShed(t *testing.T) {
	for _, memory := range []int64{0, 100 << 10} {
		flat, want := flatOf(t, memory)
		if mapped := flat.file != nil; mapped != (memory > 0) {
			t.Errorf("in %d bytes, mapped is %v", memory, mapped)
		}
		for pass := range 2 {
			if !bytes.Equal(flat.Bytes, want) {
				t.Errorf("in %d bytes, pass %d reads other bytes", memory, pass)
			}
			flat.Shed()
		}
		var written bytes.Buffer
		if _, err := flat.WriteTo(&written); err != nil || !bytes.Equal(written.Bytes(), want) {
			t.Errorf("in %d bytes, it writes other bytes: %v", memory, err)
		}
	}
}

func TestAShedFlatTakesNoMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists what each mapping holds")
	}
	flat, want := flatOf(t, 1)
	residentKiB := func() string {
		maps, err := os.ReadFile("/proc/self/smaps")
		found := regexp.MustCompile(fmt.Sprintf(`(?ms)^%s-.*?^Rss: +(\d+)`, fmt.Sprintf("%p", flat.Bytes)[2:])).FindSubmatch(maps)
		if err != nil || found == nil {
			t.Fatalf("the mapping is not listed: %v", err)
		}
		return string(found[1])
	}
	if !bytes.Equal(flat.Bytes, want) || residentKiB() == "0" {
		t.Fatal("reading should give the bytes and bring them in")
	}
	if flat.Shed(); residentKiB() != "0" {
		t.Errorf("%s KiB are still held", residentKiB())
	}
}
