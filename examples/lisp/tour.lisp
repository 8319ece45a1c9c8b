; The forms are quote, if, define and lambda. The functions are + - * / < = cons car cdr pair?

(define factorial (lambda (n) (if (< n 2) 1 (* n (factorial (- n 1))))))
(factorial 10)

; A closure keeps the variables around it.
(define adder (lambda (n) (lambda (x) (+ x n))))
(define map (lambda (f list) (if (pair? list) (cons (f (car list)) (map f (cdr list))) ())))
(map (adder 10) '(1 2 -3))

; A tail call takes no stack.
(define sum (lambda (n total) (if (= n 0) total (sum (- n 1) (+ total n)))))
(sum 20000 0)

; A sieve for primes.
(define range (lambda (from to) (if (< from to) (cons from (range (+ from 1) to)) ())))
(define divides? (lambda (d n) (= n (* d (/ n d)))))
(define strike (lambda (d list)
  (if list
    (if (divides? d (car list)) (strike d (cdr list)) (cons (car list) (strike d (cdr list))))
    ())))
(define sieve (lambda (list) (if list (cons (car list) (sieve (strike (car list) list))) ())))
(sieve (range 2 50))

(cons 'a (cons '(b c) 'd))
