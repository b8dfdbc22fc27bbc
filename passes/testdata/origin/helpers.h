// A header of the user's own, whose lines an error must give, unlike those of the compiler's headers.
float Sharpen(float x) {
  return (float)((double)x * (double)x + 0.1L); // here: included
}
