package diskspace

import "golang.org/x/sys/windows"

// Free is the bytes that the user may still write to a folder's disk.
func Free(folder string) (free uint64, _ error) {
	name, err := windows.UTF16PtrFromString(folder + `\`)
	if err != nil {
		return 0, err
	}
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return free, err
}
