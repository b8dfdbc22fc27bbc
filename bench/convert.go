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
	"strings"
	"time"

	"github.com/gpulower/gpulower/passes"
)

// peerVariable names ../shared/tools/dxil_spirv_peer.c, built against dxil-spirv.
const peerVariable = "DXIL_SPIRV_PEER"

// largeBytes is the size from which a container counts as large.
const largeBytes = 50_000

// conversion is one shader that both sides convert.
type conversion struct {
	path      string
	peerTime  time.Duration
	peerBytes int
}

func timePeer(peer string, paths []string) (all []conversion) {
	for _, path := range paths {
		c := conversion{path: path}
		var milliseconds float64
		printed, err := exec.Command(peer, "-time", path).Output()
		if _, unread := fmt.Sscan(string(printed), &milliseconds, &c.peerBytes); err == nil && unread == nil && lowers(path, toSPIRV) {
			c.peerTime = time.Duration(milliseconds * float64(time.Millisecond))
			all = append(all, c)
		}
	}
	return all
}

func each[T any](all []conversion, f func(conversion) T) (results []T) {
	for _, c := range all {
		results = append(results, f(c))
	}
	return results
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
	all := timePeer(peer, r.containers)
	work := fmt.Sprintf("median of %d containers to SPIR-V, warm ", len(all))
	peerRow(work+"native", each(all, func(c conversion) time.Duration { return nativeRuns(toSPIRV, c.path, manyRuns) }), "dxil-spirv", each(all, peerTimeOf), 1)
	peerRow(work+"in Node", r.node(toSPIRV, each(all, pathOf)...).Times, "dxil-spirv", each(all, peerTimeOf), 0.4)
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
	peerRow(fmt.Sprintf("median of %d containers to WGSL, warm in Node", len(paths)), r.node(toWGSL, paths...).Times, "dxil-spirv, then `naga-wasm`", theirs, 0.8)
}

// codeRows compares our DXIL with DXC's, for the cases of the suite that have both.
func codeRows(r *rig) {
	paths, err := filepath.Glob(r.path("../suite/*/dxc.dxil"))
	check(err)
	var ratios []float64
	for _, theirs := range paths {
		ours := filepath.Join(filepath.Dir(theirs), "dx.ll")
		if _, err := os.Stat(ours); err == nil && lowers(ours, toDXIL) {
			text := lower(ours, passes.Options{Signature: guess}).IR
			ratios = append(ratios, countInstructions(text)/countInstructions(lower(theirs, verify).IR))
		}
	}
	for _, goal := range []struct {
		name    string
		percent int
		most    float64
	}{{"median", 50, 1}, {"90th percentile", 90, 1.1}, {"worst", 100, 2}} {
		ratio := percentile(ratios, goal.percent)
		row(fmt.Sprintf("instructions in the DXIL of %d cases, %s", len(ratios), goal.name), "", "DXC", fmt.Sprintf("%.2f× as many", ratio), fmt.Sprintf("at most %g×", goal.most), ratio <= goal.most)
	}
}

// countInstructions relies on the printer, which indents nothing else by two spaces.
func countInstructions(text string) float64 {
	return float64(strings.Count(text, "\n  ") - strings.Count(text, "\n   "))
}
