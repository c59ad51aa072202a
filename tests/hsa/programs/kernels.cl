/* The stand-in never runs these, and on hardware they touch no memory. Their resources matter. */
kernel void alpha(void) {}

kernel void beta(void) {
  volatile local int tile[1024];
  tile[__builtin_amdgcn_workitem_id_x()] = 1;
  __asm__ volatile("" ::: "v40", "s50");
}
