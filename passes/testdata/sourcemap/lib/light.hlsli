float falloff(float distance) {
    return rsqrt(distance);
}
