// Package diag is the one shape of message that readers, passes and writers raise.
//
// Code that meets input it cannot handle calls Failf, which unwinds to the
// nearest Catch. That keeps error plumbing out of the hot paths.
package diag

import (
	"fmt"
	"strconv"
)

// Pos is a place in a text input. Both fields count from 1; zero is unknown.
// In binary input, a negative Line numbers an instruction, function or global.
type Pos struct{ Line, Col int32 }

// Before reports whether p comes earlier in the input than q. An unknown position comes last.
func (p Pos) Before(q Pos) bool {
	switch {
	case p.Line == 0 || q.Line == 0:
		return p.Line != 0
	case p.Line == q.Line:
		return p.Col < q.Col
	case p.Line < 0:
		return p.Line > q.Line
	}
	return p.Line < q.Line
}

// Class says whose fault an error is.
type Class uint8

// The classes of error.
const (
	BadInput Class = iota
	BadUsage
	LimitReached
	Cancelled
	Internal
)

// Error is a failure with its place.
type Error struct {
	Class   Class
	Message string
	Pos     Pos
	// Subject is the *ir.Value at fault, if there is one.
	Subject any
}

func (e *Error) Error() string {
	if e.Pos.Line <= 0 {
		return e.Message
	}
	return strconv.Itoa(int(e.Pos.Line)) + ":" + strconv.Itoa(int(e.Pos.Col)) + ": " + e.Message
}

// Failf stops the current job because its input is bad.
func Failf(pos Pos, format string, args ...any) {
	panic(&Error{Message: fmt.Sprintf(format, args...), Pos: pos})
}

// Raisef stops the current job with an error of the given class and no place.
func Raisef(class Class, format string, args ...any) {
	panic(&Error{Class: class, Message: fmt.Sprintf(format, args...)})
}

// Catch runs work and returns what stopped it, or nil. Any other panic comes
// back as an Internal error.
func Catch(work func()) (err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = &Error{Class: Internal, Message: describePanic(cause)}
		}
	}()
	work()
	return nil
}
