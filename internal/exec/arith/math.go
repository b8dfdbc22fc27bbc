package arith

import "math"

// Package math computes Exp in assembly on some processors, so this file builds
// the functions that depend on it from Expm1, which is the same Go everywhere.

// Exp is e**x.
func Exp(x float64) float64 {
	const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10
	if !(math.Abs(x) < 800) {
		return math.Exp(x)
	}
	k := math.Round(x * math.Log2E)
	return math.Ldexp(1+math.Expm1(x-float64(k*ln2High)-float64(k*ln2Low)), int(k))
}

// Exp2 is 2**x.
func Exp2(x float64) float64 {
	if !(math.Abs(x) < 1100) {
		return math.Exp2(x)
	}
	k := math.Round(x)
	return math.Ldexp(1+math.Expm1((x-k)*math.Ln2), int(k))
}

// Pow is x**y, with the special cases of C.
func Pow(x, y float64) float64 {
	whole, fraction := math.Modf(y)
	if fraction == 0 || math.IsNaN(fraction) || !(x > 0) || math.IsInf(x, 0) {
		return math.Pow(x, y)
	}
	return math.Pow(x, whole) * Exp(fraction*math.Log(x))
}

// Sinh is the hyperbolic sine.
func Sinh(x float64) float64 { return (math.Expm1(x) - math.Expm1(-x)) / 2 }

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 { return (Exp(x) + Exp(-x)) / 2 }

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	fall := math.Expm1(-2 * math.Abs(x))
	return math.Copysign(fall/(fall+2), x)
}

// Hypot is the length of (x, y).
func Hypot(x, y float64) float64 {
	long, short := MaxNum(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	if long == 0 || math.IsInf(long, 0) {
		return long
	}
	return long * math.Sqrt(math.FMA(short/long, short/long, 1))
}

// MinNum is the lesser of x and y, ignoring a NaN.
func MinNum(x, y float64) float64 { return -MaxNum(-x, -y) }

// MaxNum is the greater of x and y, ignoring a NaN.
func MaxNum(x, y float64) float64 {
	switch {
	case x != x:
		return y
	case y != y:
		return x
	}
	return max(x, y)
}

// Log2 is the binary logarithm. That of package math loses digits just above 1.
func Log2(x float64) float64 {
	if x > 0.5 && x < 2 {
		return math.Log(x) * math.Log2E
	}
	return math.Log2(x)
}
