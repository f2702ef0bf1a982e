package bench

import "errors"

// Setup identifies what a runner measured a commit with: the tools' versions, the settings and the files outside the repository.
type Setup struct {
	// Hash is zero for imported results, and for runs that were recorded before setups were.
	Hash Hash `json:"hash"`
	// Description has a line for each tool and setting. It holds no secrets.
	Description string `json:"description,omitempty"`
}

// EnvironmentErrorPrefix starts the message of an EnvironmentError, so that it can be recognised in a subprocess's output.
const EnvironmentErrorPrefix = "environment error: "

// EnvironmentError is a fault of the machine, such as a full disk or a killed or missing program. It says nothing
// about a shader or a commit, so it aborts the measurement and is never recorded as a result.
type EnvironmentError struct{ Err error }

func (e *EnvironmentError) Error() string { return EnvironmentErrorPrefix + e.Err.Error() }

func (e *EnvironmentError) Unwrap() error { return e.Err }

// IsEnvironmentError reports whether err is or wraps an EnvironmentError.
func IsEnvironmentError(err error) bool { return errors.As(err, new(*EnvironmentError)) }
