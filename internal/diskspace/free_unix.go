//go:build linux || darwin || freebsd

package diskspace

import "golang.org/x/sys/unix"

// Free is the bytes that an ordinary user may still write to a folder's disk.
func Free(folder string) (uint64, error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(folder, &disk); err != nil {
		return 0, err
	}
	if disk.Blocks == 0 {
		// Some network and user-space file systems give no figures.
		return 0, unix.ENOTSUP
	}
	return uint64(max(disk.Bavail, 0)) * uint64(disk.Bsize), nil //nolint:unconvert // The fields' types differ between systems.
}
