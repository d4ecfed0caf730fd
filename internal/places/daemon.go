package places

import (
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
)

const (
	// SocketSuffix makes the path of a daemon's socket from its address.
	SocketSuffix = ".sock"
	// buildSample is how much of each end of the executable identifies it. The
	// linker puts a hash of the whole build within the first 32 KiB.
	buildSample = 32 << 10
)

// DaemonAddress returns the path, without a suffix, of the files of an executable's daemon. Processes share a daemon only if it would
// answer as they would: the same build, the same places, and the same view of the file system, which another host or a sandbox lacks.
func (p Places) DaemonAddress(executable string) (string, error) {
	key := fnv.New64a()
	if err := sampleBuild(key, executable); err != nil {
		return "", fmt.Errorf("identifying this build: %w", err)
	}
	// Only Linux has these. The host's name would not do, since macOS changes it with the network.
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	mounts, _ := os.Readlink("/proc/self/ns/mnt")
	_, _ = fmt.Fprintf(key, "%q %q", boot, mounts)
	// MENTIONLS_HOME settles every place, however it is spelled.
	if p.Home == "" {
		_, _ = fmt.Fprintf(key, "%q %q", p.Config, p.History)
	}
	return filepath.Join(p.Run, fmt.Sprintf("%012x", key.Sum64()>>16)), nil
}

func sampleBuild(into io.Writer, executable string) error {
	file, err := os.Open(executable)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	fmt.Fprint(into, info.Size())
	_, err = io.Copy(into, io.MultiReader(
		io.NewSectionReader(file, 0, buildSample), io.NewSectionReader(file, max(0, info.Size()-buildSample), buildSample)))
	return err
}
