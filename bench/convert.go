package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// peerVariable names ../shared/tools/dxil_spirv_peer.c, built against dxil-spirv.
const peerVariable = "DXIL_SPIRV_PEER"

// largeBytes is the size from which a container counts as large.
const largeBytes = 50_000

// conversion is one shader that both sides convert.
type conversion struct {
	path                 string
	peerTime, nativeTime time.Duration
	peerBytes            int
}

func timeNatively(peer string, paths []string) (all []conversion) {
	for _, path := range paths {
		c := conversion{path: path}
		var milliseconds float64
		printed, err := exec.Command(peer, "-time", path).Output()
		if _, unread := fmt.Sscan(string(printed), &milliseconds, &c.peerBytes); err == nil && unread == nil && lowers(path, toSPIRV) {
			c.peerTime = time.Duration(milliseconds * float64(time.Millisecond))
			// The sides take turns, so that a slow spell of the machine hits both.
			c.nativeTime = nativeRuns(toSPIRV, path, manyRuns)
			all = append(all, c)
		}
	}
	return all
}

func pathOf(c conversion) string            { return c.path }
func peerTimeOf(c conversion) time.Duration { return c.peerTime }

func peerRow(work string, ours []time.Duration, peer string, theirs []time.Duration, goal float64) {
	fasterRow(work, median(ours), peerTime{tool: peer, whole: median(theirs)}, goal)
}

func convertRows(r *rig) {
	peer := os.Getenv(peerVariable)
	if peer == "" {
		log.Printf("skipped: the rows of conversion, since %s is not set", peerVariable)
		return
	}
	all := timeNatively(peer, r.containers)
	work := fmt.Sprintf("median of %d containers to SPIR-V, warm ", len(all))
	peerRow(work+"native", each(all, func(c conversion) time.Duration { return c.nativeTime }), "dxil-spirv", each(all, peerTimeOf), 1)
	peerRow(work+"in Node", r.node(toSPIRV, each(all, pathOf)...).Times, "dxil-spirv", each(all, peerTimeOf), 0.35)
	if large := slices.DeleteFunc(slices.Clone(all), func(c conversion) bool { return len(read(c.path)) < largeBytes }); len(large) > 0 {
		peerRow(fmt.Sprintf("the %d over 50 KB, warm in Node", len(large)), r.node(toSPIRV, each(large, pathOf)...).Times, "dxil-spirv", each(large, peerTimeOf), 2)
	}
	wgslRow(r, peer, all)

	sizes := each(all, func(c conversion) float64 { return float64(len(lower(c.path, toSPIRV).Binary)) / float64(c.peerBytes) })
	ratio := median(sizes)
	row("size of converted SPIR-V, median", "", "dxil-spirv", fmt.Sprintf("%.2f× the size", ratio), "at most 1×", ratio <= 1)
}

// wgslRow takes the shaders that naga can translate from the peer's SPIR-V.
func wgslRow(r *rig, peer string, all []conversion) {
	all = slices.DeleteFunc(slices.Clone(all), func(c conversion) bool { return !lowers(c.path, toWGSL) })
	var modules []string
	for i, c := range all {
		modules = append(modules, filepath.Join(r.dir, strconv.Itoa(i)+".spv"))
		output(nil, peer, "-emit=spirv", "-reflect="+filepath.Join(r.dir, "reflection.json"), c.path, "-o", modules[i])
	}
	var nagaTimes, theirs []time.Duration
	var paths []string
	check(json.Unmarshal(output(nil, append([]string{"node", "bench/naga.js"}, modules...)...), &nagaTimes))
	for i, took := range nagaTimes {
		if took > 0 {
			paths, theirs = append(paths, all[i].path), append(theirs, all[i].peerTime+took)
		}
	}
	peerRow(fmt.Sprintf("median of %d containers to WGSL, warm in Node", len(paths)), r.node(toWGSL, paths...).Times, "dxil-spirv, then `naga-wasm`", theirs, 0.9)
}
