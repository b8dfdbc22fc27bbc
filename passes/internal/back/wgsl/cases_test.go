package wgsl_test

import (
	"testing"

	"github.com/gpulower/gpulower/internal/testkit/cases"
)

func TestCases(t *testing.T) { cases.Run(t) }
