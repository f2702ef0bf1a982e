package bench

// SimulationOffReason is the Reason of a shader that was compiled with simulation turned off.
const SimulationOffReason = "simulation is off"

// LowCoveragePercent is the coverage below which reports warn that cycles describe little of a shader.
const LowCoveragePercent = 50
