:- model_format(1).
:- program(eastbound/1).
eastbound(A) :- has_car(A, B), closed(B), short(B).  % 3 positives and 0 negatives
% Covers 3 of 3 positives and 0 of 3 negatives.
has_car(t1, c11).
has_car(t1, c12).
has_car(t1, c13).
has_car(t2, c21).
has_car(t2, c22).
has_car(t3, c31).
has_car(t3, c32).
has_car(t3, c33).
has_car(t4, c41).
has_car(t4, c42).
has_car(t5, c51).
has_car(t5, c52).
has_car(t5, c53).
has_car(t6, c61).
has_car(t6, c62).
short(c12).
short(c13).
short(c21).
short(c22).
short(c33).
short(c42).
short(c51).
short(c62).
long(c11).
long(c31).
long(c32).
long(c41).
long(c52).
long(c53).
long(c61).
closed(c12).
closed(c22).
closed(c31).
closed(c33).
closed(c41).
closed(c53).
open(c11).
open(c13).
open(c21).
open(c32).
open(c42).
open(c51).
open(c52).
open(c61).
open(c62).
load(c11, barrel).
load(c12, crate).
load(c21, crate).
load(c33, barrel).
load(c42, crate).
load(c51, barrel).
load(c61, crate).
