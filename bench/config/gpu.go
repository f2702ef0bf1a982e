package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler/gpu"
)

// GPUSection is a [gpu.NAME] section: the key base names a built-in GPU, and the others replace its parameters.
type GPUSection map[string]any

// FindGPU returns the built-in or configured GPU with a name, in any letter case.
func (c *Config) FindGPU(name string) (*gpu.Device, error) {
	devices := gpu.ListDevices()
	for _, configuredName := range slices.Sorted(maps.Keys(c.GPUs)) {
		device, err := c.buildGPU(configuredName)
		if err != nil {
			return nil, err
		}
		devices = append(devices, *device)
	}
	return findDevice(devices, name)
}

func findDevice(devices []gpu.Device, name string) (*gpu.Device, error) {
	var names []string
	for i := range devices {
		if names = append(names, devices[i].Name); strings.EqualFold(devices[i].Name, strings.TrimSpace(name)) {
			return &devices[i], nil
		}
	}
	return nil, fmt.Errorf("unknown GPU %q; expected one of %s", name, strings.Join(names, ", "))
}

func (c *Config) buildGPU(name string) (*gpu.Device, error) {
	key, overrides := "gpu."+name, maps.Clone(c.GPUs[name])
	if _, err := findDevice(gpu.ListDevices(), name); err == nil {
		return nil, c.Errorf(key, "the GPU name %q is reserved", name)
	}
	if name == "" || name != bench.NormalizeMetricName(name) {
		return nil, c.Errorf(key, "the GPU name %q must be lower-case words joined by hyphens", name)
	}
	baseName, _ := overrides["base"].(string)
	device, err := findDevice(gpu.ListDevices(), baseName)
	if err != nil {
		return nil, c.Errorf(key+".base", "base: %w", err)
	}
	delete(overrides, "base")
	text, err := toml.Marshal(overrides)
	if err == nil {
		err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(device)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		key += "." + strings.Join(unknown.Errors[0].Key(), ".")
		return nil, c.Errorf(key, "unknown key %q", key)
	}
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		key += "." + strings.Join(invalid.Key(), ".")
		return nil, c.Errorf(key, "%s: %s", key, describeDecodeError(invalid))
	}
	if err != nil {
		return nil, c.Errorf(key, "%w", err)
	}
	if invalid := device.Validate(); invalid != nil {
		return nil, c.Errorf(key+"."+invalid.Key, "%w", invalid)
	}
	device.Name = name
	return device, nil
}

func (c *Config) checkGPUs() error {
	for _, name := range slices.Sorted(maps.Keys(c.GPUs)) {
		if _, err := c.buildGPU(name); err != nil {
			return err
		}
	}
	if c.Measure.GPU == "" {
		return nil
	}
	if _, err := c.FindGPU(c.Measure.GPU); err != nil {
		return c.Errorf("measure.gpu", "%w", err)
	}
	return nil
}
