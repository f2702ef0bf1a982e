package toolchain

// SetDriverVersion makes a driver toolchain behave as if the driver had reported version.
func SetDriverVersion(t Toolchain, version string) {
	t.(*driverToolchain).deviceDescription.Version = version
}
