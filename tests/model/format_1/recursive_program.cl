:- model_format(1).
:- program(ancestor/2).
ancestor(A, B) :- parent(A, B).
ancestor(A, B) :- parent(A, C), ancestor(C, B).
% Covers 7 of 7 positives and 0 of 8 negatives.
parent(ada, ben).
parent(ada, cleo).
parent(ben, dan).
parent(ben, eve).
parent(cleo, finn).
parent(dan, gil).
parent(finn, hana).
parent(gil, ivy).
