package exec

import "github.com/gpulower/gpulower/internal/ir"

func intelIntrinsics() table { return nil }
func openCLBuiltins() table  { return nil }
func (c *call) builtin(n string) intrinsic {
	if n == "__hlsl_wave_get_lane_index" {
		return fixedReg(laneID)
	}
	return nil
}
func (d *decoder) arguments(f *ir.Function) [][]reg { return nil }
func (d *decoder) resolve(t *ir.Type, r reg) reg    { return r }
