;; A game of one frame, whose one command is three u32s: a trial and its two sizes.
(module
  (rec (type $unary (sub (func (param i32) (result i32)))))
  (memory (export "memory") 300)
  (table $table 8 funcref)
  (elem $functions funcref (ref.func $same) (ref.func $same))
  (elem (i32.const 0) $same)
  (data (i32.const 20) "\10")                            ;; 16: a hash, which is the state
  (data (i32.const 68) "\0a\00\00\00\02\00\00\00\01\02") ;; 64: a win
  (data $bytes "12345678")
  (global $count (mut i32) (i32.add (i32.const 1) (i32.const 2)))

  (func $same (type $unary) (local.get 0))
  (func $tail (type $unary) (return_call $same (local.get 0)))
  (func $pair (result i32 i64) (return (i32.const 1) (i64.const 2)))

  ;; Every free operator that can be run, every one that costs by size, and some of each proposal.
  (func $assorted (local $n i32)
    (nop)
    (block (loop (if (local.get $n) (then (unreachable)) (else (nop)))))
    (block $a (block $b (br_table $a $b (local.get $n))))
    (memory.copy (i32.const 256) (i32.const 512) (i32.const 200))
    (memory.init $bytes (i32.const 256) (i32.const 0) (i32.const 8))
    (drop (memory.grow (i32.const 1)))
    (drop (table.grow (ref.null func) (i32.const 3)))
    (table.init $functions (i32.const 1) (i32.const 0) (i32.const 2))
    (table.copy (i32.const 3) (i32.const 1) (i32.const 2))
    (table.fill (i32.const 5) (table.get (i32.const 0)) (i32.const 3))
    (local.set $n (call_indirect (type $unary) (global.get $count) (i32.const 7)))
    (local.set $n (call_ref $unary (call $tail (local.get $n)) (ref.func $same)))
    (drop (drop (call $pair)))
    (global.set $count (i32.extend8_s (i32.div_u (local.get $n) (i32.const 1))))
    (i64.store (i32.const 24) (i64.reinterpret_f64 (f64.div (f64.const 0) (f64.load (i32.const 128)))))
    (i32.store (i32.const 32) (i32.trunc_sat_f32_s (f32.sqrt (f32.convert_i32_s (local.get $n)))))
    (i32.store (i32.const 36) (i32x4.extract_lane 0
      (i32x4.relaxed_trunc_f32x4_s (f32x4.mul (v128.load (i32.const 256)) (f32x4.splat (f32.const inf)))))))

  ;; Each block costs a little over 65,536, and each byte costs 1.
  (func $burn (param $blocks i32) (param $bytes i32)
    (call $assorted)
    (loop $again
      (memory.fill (i32.const 65536) (i32.const 0) (i32.const 65536))
      (br_if $again (local.tee $blocks (i32.sub (local.get $blocks) (i32.const 1)))))
    (memory.fill (i32.const 65536) (i32.const 0) (local.get $bytes)))

  ;; Its locals outlive the call, so they take room on the stack.
  (func $descend (param $depth i32) (result i64) (local $a i64) (local $b f64) (local $c v128)
    (local.set $a (i64.load (i32.const 128)))
    (local.set $b (f64.load (i32.const 136)))
    (local.set $c (v128.load (i32.const 144)))
    (if (local.get $depth) (then
      (i64.store (i32.const 128) (call $descend (i32.sub (local.get $depth) (i32.const 1))))))
    (f64.store (i32.const 136) (local.get $b))
    (v128.store (i32.const 144) (local.get $c))
    (local.get $a))

  (func $step (local $size i32)
    (local.set $size (i32.load (i32.const 1042)))
    (block $table (block $memory (block $stack (block $fuel
      (br_table $fuel $stack $memory $table (i32.load (i32.const 1034))))
      (return (call $burn (i32.load (i32.const 1038)) (local.get $size))))
      (return (drop (call $descend (local.get $size)))))
      (return (drop (memory.grow (i32.sub (local.get $size) (memory.size))))))
    (drop (table.grow (ref.null func) (i32.sub (local.get $size) (table.size)))))

  (func (export "tw_abi_version") (result i32) (i32.const 1))
  (func (export "tw_input") (param i32) (result i32) (i32.const 1024))
  (func (export "tw_call") (param $call i32) (result i32)
    (if (i32.eq (local.get $call) (i32.const 2)) (then (call $step) (return (i32.const 64))))
    (select (i32.const 16) (i32.const 0) (i32.eq (local.get $call) (i32.const 3)))))
