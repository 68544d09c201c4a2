package host

import (
	"fmt"
	"os"
	"syscall"
)

func fileIdentity(path string) (string, bool) {
	folder, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer folder.Close()
	var info syscall.ByHandleFileInformation
	if err := syscall.GetFileInformationByHandle(syscall.Handle(folder.Fd()), &info); err != nil {
		return "", false
	}
	return fmt.Sprintf("%d.%d@%d", info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds()), true
}
